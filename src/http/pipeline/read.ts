// A route that watches something: answered from the cache where it can be, and after a wait where that is asked for.
import { Refusal } from '../../domain/refusal.ts'
import type { World } from '../../world/world.ts'
import { ReplyCache, type Reading } from '../reply/cache.ts'
import { compressionOf, encode, type Encoded } from '../reply/encode.ts'
import { nomadError } from '../reply/hint.ts'
import { queryHeaders } from '../reply/meta.ts'
import type { ReadOptions } from '../request/read-options.ts'
import { authorise, reidentify } from '../rights.ts'
import type { Answer, Call, Route } from '../route.ts'
import { kindsOf, startVigil, type Watch } from '../watch.ts'

const HUNG_UP: Encoded = { status: 0, headers: [], body: '' }

const caches = new WeakMap<World, ReplyCache>()

/** A read that need not wait is answered without a promise, which keeps the commonest request cheap. */
export function read(route: Route, watch: Watch, call: Call, options: ReadOptions): Encoded | Promise<Encoded> {
  const reading = readNow(route, watch, call)
  return isNews(reading, options) ? reading.reply : awaitNews(route, watch, call, options, reading.foundNothing)
}

function isNews({ index }: Reading, options: ReadOptions): boolean {
  return options.index === 0 || index > options.index
}

async function awaitNews(route: Route, watch: Watch, call: Call, options: ReadOptions, foundNothing: boolean) {
  const vigil = startVigil(watch, call, options.waitMs)
  try {
    for (;;) {
      const awakening = await vigil.sleep(foundNothing)
      if (awakening === 'hung up') return HUNG_UP
      // The token may have lost its rights in the meantime.
      reidentify(call)
      authorise(route, call)
      const reading = readNow(route, watch, call)
      if (awakening === 'over' || isNews(reading, options)) return reading.reply
      foundNothing = reading.foundNothing
    }
  } finally {
    vigil.release()
  }
}

function readNow(route: Route, watch: Watch, call: Call): Reading {
  const { world, caller } = call
  let cache = caches.get(world)
  if (!cache) caches.set(world, (cache = new ReplyCache(world.cluster.store.ledger)))
  const key = cacheKey(call)
  const cached = cache.get(caller.accessor, key)
  if (cached) return cached

  const reading = readingOf(answerOf(route, call), watch, call)
  cache.set(caller.accessor, key, reading)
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

/** `index` and `wait` say when to answer and not what, so waiters share one reply. */
function cacheKey(call: Call): string {
  const { url = '' } = call.response.req
  const what = call.query.has('index') ? url.replace(/(?<=[?&])(index|wait)=[^&]*/g, '') : url
  const compression = compressionOf(call)
  return `${call.headers.host} ${compression} ${what}`
}

function readingOf(answer: Answer, watch: Watch, call: Call): Reading {
  const isMissing = answer.status === 404
  const index = isMissing && watch.missingHasNoIndex ? 0 : indexOf(answer, watch, call)
  const headers = { ...queryHeaders(0), ...answer.headers, 'X-Nomad-Index': String(index) }
  const foundNothing = isMissing || (Array.isArray(answer.body) && answer.body.length === 0)
  return { reply: encode({ ...answer, headers }, call), index, foundNothing }
}

function indexOf({ headers }: Answer, watch: Watch, { cluster, world }: Call): number {
  const own = headers?.['X-Nomad-Index']
  // A restored record has an old index of its own, yet a client that has seen a later one must hear of it.
  if (own !== undefined) return Math.max(Number(own), world.watchers.replacedAt)
  return Math.max(...kindsOf(watch).map((kind) => cluster.store.ledger.indexOf(kind)))
}
