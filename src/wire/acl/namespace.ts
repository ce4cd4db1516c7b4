import type { NamespaceRequest } from '../../cluster/acl/namespaces.ts'
import type { Namespace } from '../../domain/acl/records.ts'
import { compareBytes } from '../../lang/go-text.ts'
import { described, map, nullable, slice, string, struct, type Of } from '../../lang/shape/shape.ts'
import { inKeyOrder, stampFields, stampOf } from './stamp.ts'

const ENTERPRISE_ONLY = 'Nomad Enterprise only: refused when set'
const licensed = (name: string) => described(nullable(struct(`structs.Namespace${name}`, {})), ENTERPRISE_ONLY)

export const namespaceRequestShape = struct('structs.Namespace', {
  Name: described(string, 'Up to 128 letters, digits and hyphens', 'apps'),
  Description: string,
  Meta: map(string),
  Capabilities: nullable(
    struct('structs.NamespaceCapabilities', {
      EnabledTaskDrivers: slice(string),
      DisabledTaskDrivers: slice(string),
      EnabledNetworkModes: slice(string),
      DisabledNetworkModes: slice(string),
    }),
  ),
  Quota: described(string, ENTERPRISE_ONLY),
  NodePoolConfiguration: licensed('NodePoolConfiguration'),
  VaultConfiguration: licensed('VaultConfiguration'),
  ConsulConfiguration: licensed('ConsulConfiguration'),
})
export const namespaceShape = struct('structs.Namespace', { ...namespaceRequestShape.fields, ...stampFields })

export function namespaceRequestOf(body: Of<typeof namespaceRequestShape>): NamespaceRequest {
  const configurations = [
    body.NodePoolConfiguration && 'node pool',
    body.VaultConfiguration && 'vault',
    body.ConsulConfiguration && 'consul',
  ] as const
  return {
    name: body.Name,
    description: body.Description,
    meta: body.Meta,
    capabilities: body.Capabilities,
    quota: body.Quota,
    licensed: configurations.filter((configuration) => configuration !== null),
  }
}

export function namespaceReply(namespace: Namespace): Of<typeof namespaceShape> {
  const { name, description, meta, capabilities } = namespace
  const lists = [
    capabilities?.EnabledTaskDrivers,
    capabilities?.DisabledTaskDrivers,
    capabilities?.EnabledNetworkModes,
    capabilities?.DisabledNetworkModes,
  ]
  const sortedMeta = Object.entries(meta ?? {}).sort(([a], [b]) => compareBytes(a, b))
  return inKeyOrder({
    Name: name,
    Description: description,
    Meta: meta,
    Capabilities: capabilities,
    Quota: '',
    NodePoolConfiguration: null,
    VaultConfiguration: null,
    ConsulConfiguration: null,
    ...stampOf(namespace, [name, description, ...lists.flatMap((list) => list ?? []), ...sortedMeta.flat()]),
  })
}
