// The injected faults that strike a request. Those of CSI calls are in world/watched-driver.ts.
import type { FastifyReply, onSendHookHandler, preHandlerHookHandler } from 'fastify'
import { Refusal } from '../../domain/refusal.ts'
import { replyOf, type FaultEffect } from '../../world/faults.ts'
import type { OpenRequest } from '../decorators.ts'
import { hintHeader } from '../reply/hint.ts'
import { resolveRegionAndCaller } from './world.ts'

export const injectFaults: preHandlerHookHandler = ({ call }, reply, done) => {
  call.instance.interceptor?.before(call)
  const effect = !call.isTestRequest && call.world.faults.strikeRoute(call.method, call.path)
  if (effect) applyFault(effect, call, reply).then((goesOn) => goesOn && done(), done)
  else done()
}

/** Says whether the request is still to take effect. */
async function applyFault(effect: FaultEffect, call: OpenRequest, reply: FastifyReply): Promise<boolean> {
  const failure = await call.world.faults.undergo(effect)
  resolveRegionAndCaller(call)
  call.isDropped = failure?.drop !== undefined
  if (!failure || failure.drop === 'after') return true

  const { status, body, hint } = replyOf(failure)
  const answer = typeof body === 'string' ? call.scope.refuse(new Refusal(status, body, hint)) : { status, body }
  reply.answer({ ...answer, headers: { ...hintHeader(hint), ...failure.headers } })
  return false
}

export const dropConnection: onSendHookHandler = ({ call }, reply, _payload, done) => {
  if (call.isDropped) reply.hijack().raw.destroy()
  else done()
}
