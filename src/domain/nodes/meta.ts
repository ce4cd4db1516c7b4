// A node's meta is in three layers: what every client has, its configuration, and what was set through the API.
import { requireSmall } from '../../lang/json/size.ts'
import { LIMITS } from '../../lang/limits.ts'
import { badMetaKey, emptyMetaKey, missingMeta } from '../refusals/nodes.ts'
import type { StringMap } from '../volumes/volume.ts'
import type { MetaChanges, Node } from './node.ts'

const BUILT_IN = {
  'connect.gateway_image': 'docker.io/envoyproxy/envoy:v${NOMAD_envoy_version}',
  'connect.log_level': 'info',
  'connect.proxy_concurrency': '1',
  'connect.sidecar_image': 'docker.io/envoyproxy/envoy:v${NOMAD_envoy_version}',
  'connect.transparent_proxy.default_outbound_port': '15001',
  'connect.transparent_proxy.default_uid': '101',
}

const HCL_IDENTIFIER = /^[\p{ID_Start}_][\p{ID_Continue}-]*$/u

export function metaWith(changes: MetaChanges): Readonly<StringMap> {
  return overlaid(BUILT_IN, changes)
}

export function overlaid(base: StringMap, changes: MetaChanges = {}): Readonly<StringMap> {
  if (Object.keys(changes).length === 0) return base
  const entries: [string, string | null][] = Object.entries({ ...base, ...changes })
  return Object.fromEntries(entries.filter((entry): entry is [string, string] => entry[1] !== null))
}

/** What the node would report now. */
export function ownMeta({ staticMeta, dynamicMeta }: Node): MetaChanges {
  return { ...staticMeta, ...dynamicMeta }
}

/** A key that is taken away leaves a `null` behind only where that hides a static one. */
export function dynamicMetaAfter({ staticMeta, dynamicMeta }: Node, changes: MetaChanges): MetaChanges {
  const keys = Object.keys(changes)
  if (keys.length === 0) throw missingMeta()
  if (keys.includes('')) throw emptyMetaKey()
  const invalid = keys.find((key) => !key.split('.').every((part) => HCL_IDENTIFIER.test(part)))
  if (invalid !== undefined) throw badMetaKey(invalid)

  const hidable = metaWith(staticMeta)
  const entries = Object.entries({ ...dynamicMeta, ...changes })
  const meta = Object.fromEntries(entries.filter(([key, value]) => value !== null || Object.hasOwn(hidable, key)))
  requireSmall("a node's meta keys and values", meta, LIMITS.settingsBytes)
  return meta
}
