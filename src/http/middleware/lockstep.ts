// Tells the world's lockstep of each request and its answer. A `BlockingQuery` tells it of its own wait.
import type { onSendHookHandler, preHandlerHookHandler } from 'fastify'
import { createHash } from 'node:crypto'
import { NEVER_FAULTED } from '../../world/fault-spec.ts'
import { shownQuery } from '../../world/journal.ts'
import type { Lockstep } from '../../world/lockstep.ts'
import type { OpenRequest } from '../decorators.ts'
import { awaitWorld, resolveRegionAndCaller } from './world.ts'

export const enterLockstep: preHandlerHookHandler = function (request, reply, done) {
  const { call } = request
  const { lockstep } = call.world
  // A move may be held up by a fault's delay, which the routes that remove faults must be able to end.
  if (!lockstep || NEVER_FAULTED.test(call.path)) return done()
  begin(lockstep, call, request.body as Buffer | undefined).then(() => {
    resolveRegionAndCaller(call)
    awaitWorld.call(this, request, reply, done)
  }, done)
}

async function begin(lockstep: Lockstep, call: OpenRequest, body: Buffer | undefined): Promise<void> {
  if (call.isTestRequest || call.scope.isControl) return lockstep.moving
  const { method, path, query, search, caller, route } = call
  // A parameter that Nomad does not know, such as one that defeats a cache, makes no new request.
  // Nor does `wait`, which a client may work out from its own deadline.
  const known = [
    { ...shownQuery(search), wait: '' },
    ['filter', ...Object.keys(route?.query ?? {})].map((name) => query.getAll(name)),
  ]
  const asksForLock = route?.url === '/v1/var/:path' && (method === 'GET' || query.has('lock-acquire'))
  call.tracked = await lockstep.begin(
    digest(JSON.stringify([method, path, known, caller.accessor]), body),
    asksForLock ? call.param('path') : undefined,
  )
}

export const leaveLockstep: onSendHookHandler = ({ call }, { encoded }, _payload, done) => {
  const { world, tracked, method, response, instance } = call
  const { lockstep } = world
  if (!lockstep) return done()
  if (tracked) {
    const answer = digest(String(encoded.status), encoded.body)
    const hasWritten = lockstep.end(tracked, answer, method !== 'GET' && encoded.status < 400)
    instance.interceptor?.after(call, { isWait: tracked.isWait, hasWritten }, encoded)
    const { stream } = encoded
    encoded.stream &&= () => {
      stream?.()
      if (response.socket?.writable) response.once('close', lockstep.addWatcher(tracked))
    }
  }
  lockstep.moveForWatchers()
  done()
}

function digest(head: string, body: Buffer = Buffer.alloc(0)): string {
  return createHash('sha256').update(head).update(body).digest('base64')
}
