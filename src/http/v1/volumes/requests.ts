// What the volume and snapshot routes read from a request, and need of its token.
import { invalidForce } from '../../../domain/refusals/volumes.ts'
import { parseBool } from '../../../lang/go-text.ts'
import { Secrets } from '../../../domain/secrets.ts'
import type { VolumeName } from '../../../domain/volumes/volume.ts'
import type { PageRequest } from '../../../driver/csi.ts'
import { described, int, optional, string } from '../../../lang/shape/shape.ts'
import { all, inNamespace, ownNode, plugin, type Need } from '../../needs.ts'
import { readOptionsOf } from '../../request/read-options.ts'
import type { RequestContext } from '../../route.ts'

export const LISTS_VOLUMES = inNamespace('csi-list-volume', 'csi-read-volume', 'csi-mount-volume', 'list-jobs')
export const CHANGES_STORAGE = all(inNamespace('csi-write-volume'), plugin('read'))

/** Growing or removing a claimed volume reaches the nodes that hold it. */
export function heldByNoOtherNode<Body>(volumesOf: (call: RequestContext<Body>) => VolumeName[]): Need<Body> {
  return ownNode((call) => {
    const claims = volumesOf(call).flatMap(({ namespace, id }) => call.cluster.store.claims.ofVolume(namespace, id))
    return claims.find(({ nodeName }) => nodeName !== call.caller.token?.node)?.nodeName
  })
}

export const SECRETS_HEADER = { 'X-Nomad-CSI-Secrets': 'Secrets for the plugin, as `key=value,key=value`' }

export const PLUGIN_PAGE_QUERY = {
  plugin_id: described(string, 'The plugin to ask', 'sim'),
  per_page: optional(int, 'Passed to the plugin; 0 is all'),
  next_token: 'The `NextToken` of the page before',
}

export function headerSecrets({ response }: RequestContext): Secrets {
  // Of a repeated header only the first counts. Node reads it as Latin-1.
  const [header = ''] = response.req.headersDistinct['x-nomad-csi-secrets'] ?? []
  const text = Buffer.from(header, 'latin1').toString()
  const pairs = text.split(',').filter((part) => part.includes('='))
  return new Secrets(
    Object.fromEntries(pairs.map((pair) => [pair.slice(0, pair.indexOf('=')), pair.slice(pair.indexOf('=') + 1)])),
  )
}

export function pluginPage({ query }: RequestContext): PageRequest {
  return { maxEntries: readOptionsOf(query).perPage, startingToken: query.get('next_token') ?? '' }
}

export function isForced({ query }: RequestContext): boolean {
  const force = parseBool(query.get('force') || 'false')
  if (force === undefined) throw invalidForce()
  return force
}
