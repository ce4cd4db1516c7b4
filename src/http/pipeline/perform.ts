// The steps of one request, in Nomad's order: decode, find the region, authorise, block, handle, encode.
import { asRefusal } from '../../domain/refusal.ts'
import { noSuch } from '../../domain/refusals/control.ts'
import { mistakenForDenial, noPathToRegion } from '../../domain/refusals/http.ts'
import type { CsiCall } from '../../driver/driver.ts'
import { LIMITS } from '../../lang/limits.ts'
import { journalCallOf } from '../../world/watched-driver.ts'
import { encode, type Encoded } from '../reply/encode.ts'
import { readOptionsOf } from '../request/read-options.ts'
import { authorise } from '../rights.ts'
import { isControlPath, type Answer, type Route } from '../route.ts'
import { decodeBody } from './decode.ts'
import { readdress, type Exchange } from './exchange.ts'
import { read } from './read.ts'

export function perform(route: Route, call: Exchange): Encoded | Promise<Encoded> {
  const isStateless = route.watch?.unless?.(call) ?? false
  const watch = isStateless ? undefined : route.watch
  route.beforeBody?.(call)
  call.body = decodeBody(route, call.bytes)
  if (route.addressing) readdress(call, route.addressing(call.body))
  const options = watch && readOptionsOf(call.query)
  route.beforeAuth?.(call)
  if (!route.anyRegion && !isStateless) checkRegion(call)
  try {
    if (!isStateless) authorise(route, call)
  } catch (error) {
    if (!route.whenDenied) throw error
    return encode(route.whenDenied(asRefusal(error)), call)
  }

  if (watch && options) return read(route, watch, call, options)
  return operate(route, call).then(
    (answer) => encode(answer, call),
    (error: unknown) => {
      throw mistakenForDenial(asRefusal(error)) ?? error
    },
  )
}

async function operate(route: Route, call: Exchange): Promise<Answer> {
  if (route.ownsOperation) return route.handle(call)
  const onCall = (made: CsiCall): void => {
    if (call.csiCalls.length < LIMITS.journalCallsPerEntry) call.csiCalls.push(journalCallOf(made))
  }
  const cause = { onCall, isControl: isControlPath(route.url) }
  return call.world.operations.run(cause, (cluster) => route.handle({ ...call, cluster }))
}

function checkRegion({ regions, region, path }: Exchange): void {
  if (regions.find(region)) return
  throw isControlPath(path) ? noSuch('region', region, regions.names()) : noPathToRegion(region, regions.names())
}
