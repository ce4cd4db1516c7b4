// The steps of one request, in Nomad's order: decode, find the region, authorise, block, handle, encode.
import type { World } from '../../control/world.ts'
import { Refusal } from '../../domain/refusal.ts'
import { noSuch } from '../../domain/refusals/control.ts'
import { noPathToRegion } from '../../domain/refusals/http.ts'
import { isControlPath, type Answer, type Call, type Route } from '../route.ts'
import { authorise, reidentify } from './authorise.ts'
import { block, checkReadOptions, watchHeaders, type Watch } from './block.ts'
import { decodeBody } from './decode.ts'
import { encode, wantsGzip, type Encoded } from './encode.ts'
import { nomadError } from './explain.ts'
import { ReplyCache } from './reply-cache.ts'

const caches = new WeakMap<World, ReplyCache>()

/** A read that need not wait is answered without a promise, which keeps the commonest request cheap. */
export function perform(route: Route, call: Call, bytes: Buffer | undefined): Encoded | Promise<Encoded> {
  const { watch } = route
  call.body = decodeBody(route, bytes)
  if (watch) checkReadOptions(call)
  route.precheck?.(call)
  checkRegion(call)
  authorise(route, call)

  if (!watch) return call.cluster.store.ledger.durably(() => route.handle(call)).then((answer) => encode(answer, call))
  const woken = block(watch, call)
  if (!woken) return read(route, watch, call)
  return woken.then(() => {
    // The token may have lost its rights in the meantime.
    reidentify(call)
    authorise(route, call)
    return read(route, watch, call)
  })
}

function checkRegion({ regions, query, path }: Call): void {
  const region = query.get('region') ?? ''
  if (regions.find(region)) return
  throw isControlPath(path) ? noSuch('region', region, regions.names()) : noPathToRegion(region, regions.names())
}

function read(route: Route, watch: Watch, call: Call): Encoded | Promise<Encoded> {
  const { world } = call
  let cache = caches.get(world)
  if (!cache) caches.set(world, (cache = new ReplyCache(world.cluster.store.ledger)))

  const key = `${wantsGzip(call)} ${call.caller.accessor} ${call.response.req.url}`
  const cached = cache.get(key)
  if (cached) return cached

  const finish = (answer: Answer): Encoded =>
    encode({ ...answer, headers: { ...watchHeaders(watch, call), ...answer.headers } }, call)
  try {
    const answer = route.handle(call)
    // A write may come before a promised answer is ready, so that one is not kept.
    if (answer instanceof Promise) return answer.then(finish)
    const encoded = finish(answer)
    if (route.body === undefined) cache.set(key, encoded)
    return encoded
  } catch (error) {
    if (error instanceof Refusal && error.status === 404) return finish(nomadError(error))
    throw error
  }
}
