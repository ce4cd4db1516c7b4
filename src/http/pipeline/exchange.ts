// A request as the pipeline holds it: where it goes, who sent it, and the calls that it made to plugins.
import type { FastifyReply, FastifyRequest } from 'fastify'
import { identify } from '../../cluster/acl/caller.ts'
import { DEFAULT_NAMESPACE } from '../../domain/acl/records.ts'
import type { Addressing } from '../../wire/addressing.ts'
import type { JournalCall } from '../../world/journal.ts'
import type { Regions } from '../../world/regions.ts'
import { splitUrl } from '../request/url.ts'
import { tokenSecretOf } from '../rights.ts'
import type { Call } from '../route.ts'

/** A call, with what the pipeline alone needs to know of it. */
export interface Exchange extends Call {
  /** As asked for. An unknown one is refused in its turn; until then the request counts as the home region's. */
  region: string
  search: string
  bytes: Buffer | undefined
  csiCalls: JournalCall[]
}

export function openExchange(regions: Regions, request: FastifyRequest, reply: FastifyReply): Exchange {
  const { method, headers, url = '' } = request.raw
  const { path, search } = splitUrl(url)
  const query = new URLSearchParams(search)
  const region = query.get('region') ?? ''
  const world = regions.find(region) ?? regions.home
  const csiCalls: JournalCall[] = []
  return {
    regions,
    world,
    cluster: world.cluster,
    caller: identify(world.cluster, tokenSecretOf(headers)),
    method: method ?? '',
    path,
    param: (name) => (request.params as Record<string, string | undefined>)[name] ?? '',
    query,
    namespace: query.get('namespace') || DEFAULT_NAMESPACE,
    headers,
    body: undefined,
    response: reply.raw,
    region,
    search,
    bytes: request.body as Buffer | undefined,
    csiCalls,
  }
}

/** Takes the namespace, the region and the token from the body, where the query and the headers name none. */
export function readdress(exchange: Exchange, { namespace, region = '', token = '' }: Addressing): void {
  if (namespace && !exchange.query.get('namespace')) exchange.namespace = namespace
  if (!region && !token) return
  const { regions, headers } = exchange
  exchange.region ||= region
  exchange.world = regions.find(exchange.region) ?? regions.home
  exchange.cluster = exchange.world.cluster
  exchange.caller = identify(exchange.cluster, tokenSecretOf(headers) || token)
}
