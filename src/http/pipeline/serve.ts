// What surrounds every request: its origin, injected faults, the journal and the log. perform.ts has the steps inside.
import type { FastifyReply, FastifyRequest } from 'fastify'
import { withoutTokenSecrets } from '../../cluster/acl/tokens.ts'
import { injectedFault } from '../../domain/refusals/control.ts'
import type { Log } from '../../runtime/log.ts'
import { replyOf, type FaultEffect } from '../../world/faults.ts'
import { isUnderTest, type JournalCall } from '../../world/journal.ts'
import type { Regions } from '../../world/regions.ts'
import { encode, type Encoded } from '../reply/encode.ts'
import { controlError, hintHeader, nomadError, refusalOf } from '../reply/hint.ts'
import type { Outbox } from '../reply/outbox.ts'
import { reidentify } from '../rights.ts'
import { isControlPath, type Route } from '../route.ts'
import { openExchange, type Exchange } from './exchange.ts'
import { admitOrigin, preflight } from './origin.ts'
import { perform } from './perform.ts'

export interface Service {
  regions: Regions
  log: Log
  outbox: Outbox
  cors: readonly string[]
}

const DROPPED: Encoded = {
  status: 0,
  headers: [],
  body: '',
  hint: 'An injected fault dropped the connection.',
}

const NO_CALLS: JournalCall[] = []

export function serve(service: Service, route: Route, request: FastifyRequest, reply: FastifyReply): void {
  reply.hijack()
  const exchange = openExchange(service.regions, request, reply)
  const finish = (encoded: Encoded): void => conclude(service, exchange, encoded)
  const explain = (error: unknown): Encoded => {
    const refusal = refusalOf(error, service.log)
    return encode(isControlPath(exchange.path) ? controlError(refusal) : nomadError(refusal), exchange)
  }

  let outcome: Encoded | Promise<Encoded>
  try {
    outcome = start(service, route, exchange)
  } catch (error) {
    outcome = explain(error)
  }
  if (!(outcome instanceof Promise)) return finish(outcome)
  outcome
    .catch(explain)
    .then(finish)
    .catch((error: unknown) => {
      refusalOf(error, service.log)
      reply.raw.destroy()
    })
}

function start(service: Service, route: Route, exchange: Exchange): Encoded | Promise<Encoded> {
  const { method, path, headers, response, world } = exchange
  if (headers.origin !== undefined) {
    for (const [name, value] of Object.entries(admitOrigin(headers, service.cors))) response.setHeader(name, value)
    const answer = preflight(method, headers)
    if (answer) return encode(answer, exchange)
  }
  // An exclusive operation that waits for a plugin has writes in the store that may yet be rolled back.
  const { exclusiveWork } = world.operations
  if (exclusiveWork) {
    return exclusiveWork.then(() => {
      reidentify(exchange)
      return start(service, route, exchange)
    })
  }
  const strike = world.faults.strikeRoute(method, path)
  return strike ? performUnder(strike, route, exchange) : perform(route, exchange)
}

async function performUnder(strike: FaultEffect, route: Route, exchange: Exchange): Promise<Encoded> {
  const failure = await exchange.world.faults.undergo(strike)
  reidentify(exchange)
  if (!failure) return perform(route, exchange)
  if (!failure.drop) {
    const { status, body, hint } = replyOf(failure)
    if (typeof body === 'string') throw injectedFault(status, body, hint)
    return encode({ status, body, headers: hintHeader(hint) }, exchange)
  }
  try {
    if (failure.drop === 'after') await perform(route, exchange)
  } catch {
    // The client hears nothing, whether the request worked or not.
  }
  return DROPPED
}

function conclude({ log, outbox }: Service, exchange: Exchange, reply: Encoded): void {
  const { status, headers, stream } = reply
  const { method, search, world, caller, csiCalls, response } = exchange
  // People do mistake a token's secret for its accessor. Such a request is always refused, and so has a hint.
  const hint = reply.hint && withoutTokenSecrets(world.cluster, reply.hint)
  const path = hint ? withoutTokenSecrets(world.cluster, exchange.path) : exchange.path
  if (isUnderTest(path)) {
    // An alarm that this request set may call the plugin later, so the journal gets the calls up to now.
    const calls = csiCalls.length > 0 ? csiCalls.slice() : NO_CALLS
    world.journal.add({ method, path, search, status, accessor: caller.accessor || null, hint: hint ?? null, calls })
  }
  if (hint) log.info({ method, path, status, hint }, `${method} ${path} ${status}`)
  else if (log.level === 'debug') log.debug({ method, path, status }, `${method} ${path} ${status}`)

  if (status === DROPPED.status) return void response.destroy()
  const { clock } = world.cluster
  if (!clock.isReal) response.setHeader('Date', new Date(clock.now()).toUTCString())
  if (!stream) return outbox.add(response, reply)
  response.writeHead(status, headers)
  stream()
}
