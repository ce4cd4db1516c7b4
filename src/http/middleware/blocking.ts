// A route that watches something: answered from the cache where it can be, and after a wait where that is asked for.
import type { preHandlerHookHandler } from 'fastify'
import { Refusal } from '../../domain/refusal.ts'
import type { OpenCall } from '../decorators.ts'
import { BlockingQuery } from '../reply/blocking-query.ts'
import { cacheKey, ReplyCache, type Reading } from '../reply/cache.ts'
import { encode, prepare } from '../reply/encode.ts'
import { nomadError } from '../reply/hint.ts'
import { queryHeaders } from '../reply/meta.ts'
import { readOptionsOf, type ReadOptions } from '../request/read-options.ts'
import { reidentify } from '../rights.ts'
import type { Answer, Call, Route, Watch } from '../route.ts'
import { kindsOf } from '../watch.ts'
import { authorise } from './acl.ts'

interface Read {
  route: Route
  watch: Watch
  call: OpenCall
  cache: ReplyCache
}

/** A read that need not wait is answered without a promise, which keeps the commonest request cheap. */
export const blockingQuery: preHandlerHookHandler = function ({ call }, reply, done) {
  const { route, world } = call
  if (!route?.watch || call.isStateless) return done()
  let cache = this.replyCaches.get(world)
  if (!cache) this.replyCaches.set(world, (cache = new ReplyCache(world.cluster.store.ledger)))

  const read = { route, watch: route.watch, call, cache }
  const options = readOptionsOf(call.query)
  const reading = readNow(read)
  if (isPastIndex(reading, options)) reply.sendEncoded(reading.reply)
  else readLater(read, options, reading).then((later) => reply.sendEncoded(later.reply), done)
}

function isPastIndex({ index }: Reading, options: ReadOptions): boolean {
  return options.index === 0 || index > options.index
}

async function readLater(read: Read, options: ReadOptions, reading: Reading): Promise<Reading> {
  const { route, watch, call } = read
  const query = new BlockingQuery(watch, call, options.waitMs)
  try {
    for (;;) {
      const reason = await query.sleep(reading.foundNothing)
      if (reason === 'hung up') return reading
      // The token may have lost its rights in the meantime.
      reidentify(call)
      authorise(route, call)
      reading = readNow(read)
      if (reason === 'over' || isPastIndex(reading, options)) return reading
    }
  } finally {
    query.release()
  }
}

function readNow({ route, watch, call, cache }: Read): Reading {
  const key = cacheKey(call)
  const cached = cache.get(call.caller.accessor, key)
  if (cached) return cached

  const reading = readingOf(answerOf(route, call), watch, call)
  cache.set(call.caller.accessor, key, reading)
  return reading
}

/** A 404 is an answer like any other here: it has an index, and a client can wait on it. */
function answerOf(route: Route, call: Call): Answer {
  try {
    const answer = route.handle(call)
    // A write could slip in between such an answer and its index.
    if (answer instanceof Promise) throw new Error(`${route.url} has a watch, so it must answer without a promise`)
    return answer
  } catch (error) {
    if (error instanceof Refusal && error.status === 404) return nomadError(error)
    throw error
  }
}

function readingOf(answer: Answer, watch: Watch, call: Call): Reading {
  const isMissing = answer.status === 404
  const index = isMissing && watch.missingHasNoIndex ? 0 : indexOf(answer, watch, call)
  const headers = { ...queryHeaders(0), ...answer.headers, 'X-Nomad-Index': String(index) }
  const foundNothing = isMissing || (Array.isArray(answer.body) && answer.body.length === 0)
  return { reply: prepare(encode({ ...answer, headers }, call)), index, foundNothing }
}

function indexOf({ headers }: Answer, watch: Watch, { cluster, world }: Call): number {
  const own = headers?.['X-Nomad-Index']
  // A restored record has an old index of its own, yet a client that has seen a later one must hear of it.
  if (own !== undefined) return Math.max(Number(own), world.watchers.replacedAt)
  return Math.max(...kindsOf(watch).map((kind) => cluster.store.ledger.indexOf(kind)))
}
