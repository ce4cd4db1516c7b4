// Which world a request goes to, and who it is from there.
import type { onRequestHookHandler, preHandlerHookHandler } from 'fastify'
import { identify } from '../../cluster/acl/caller.ts'
import { DEFAULT_NAMESPACE } from '../../domain/acl/records.ts'
import { TEST_REQUEST_HEADER } from '../../domain/test-request.ts'
import type { OpenRequest } from '../decorators.ts'
import { splitUrl } from '../request/url.ts'
import type { Scope } from '../route.ts'
import { tokenSecretOf } from './acl.ts'

export function openCall(scope: Scope): onRequestHookHandler {
  return function (request, reply, done) {
    const instance = this.instances.get(request.raw.socket)
    if (!instance) throw new Error('the connection belongs to no instance')
    const { regions } = instance
    const { method, headers } = request
    const { route } = request.routeOptions.config
    const { path, search } = splitUrl(request.url)
    const query = new URLSearchParams(search)
    const region = query.get('region') ?? ''
    const world = regions.find(region) ?? regions.home
    const tokenSecret = tokenSecretOf(headers)
    request.call = {
      regions,
      world,
      cluster: world.cluster,
      caller: identify(world.cluster, tokenSecret),
      tokenSecret,
      method,
      path,
      param: (name) => (request.params as Record<string, string | undefined>)[name] ?? '',
      query,
      namespace: query.get('namespace') || DEFAULT_NAMESPACE,
      headers,
      body: undefined,
      response: reply.raw,
      instance,
      scope,
      route,
      isStateless: false,
      region,
      search,
      bodyError: undefined,
      isTestRequest: headers[TEST_REQUEST_HEADER] !== undefined,
      isDropped: false,
      cause: undefined,
      hints: [],
    }
    if (route?.watch?.unless) request.call.isStateless = route.watch.unless(request.call)
    done()
  }
}

/** For a request that has waited, or whose body has named another region or token. Either may be gone by now. */
export function resolveRegionAndCaller(call: OpenRequest): void {
  call.world = call.regions.find(call.region) ?? call.regions.home
  call.cluster = call.world.cluster
  call.caller = identify(call.cluster, call.tokenSecret)
}

export const awaitWorld: preHandlerHookHandler = ({ call }, _reply, done) => {
  if (exclusiveWorkBefore(call)) outlastExclusiveWork(call).then(() => done(), done)
  else done()
}

/** A running exclusive operation has writes in the store that may yet be rolled back. A waiting one holds up no read. */
function exclusiveWorkBefore({ world: { operations }, route, method }: OpenRequest): Promise<void> | undefined {
  const isNoOperation = route?.watch ?? (route?.ownsOperation && method === 'GET')
  if (isNoOperation) return operations.exclusiveWork
  return method === 'GET' ? operations.holdOfReads : operations.hold
}

async function outlastExclusiveWork(call: OpenRequest): Promise<void> {
  while (exclusiveWorkBefore(call)) {
    await exclusiveWorkBefore(call)
    resolveRegionAndCaller(call)
  }
}

export const checkRegion: preHandlerHookHandler = ({ call }, _reply, done) => {
  const { route, regions, region } = call
  if (!route || route.anyRegion || call.isStateless || regions.find(region)) return done()
  throw call.scope.unknownRegion(region, regions.names())
}
