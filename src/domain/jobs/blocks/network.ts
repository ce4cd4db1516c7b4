import {
  bool,
  converted,
  int,
  nullable,
  optional,
  slice,
  string,
  struct,
  type Of,
  type Shape,
} from '../../../lang/shape/shape.ts'
import { emptyAs, labels, listOf } from './fields.ts'

/** Nomad leaves a network's empty fields out. */
function compact<T extends object>(shape: Shape<T>): Shape<Partial<T>> {
  return converted(shape, (block) => Object.fromEntries(Object.entries(block).filter(([, set]) => set)) as Partial<T>)
}

const port = struct('api.Port', {
  Label: optional(string),
  Value: optional(int),
  To: optional(int),
  HostNetwork: emptyAs(string, 'default'),
  IgnoreCollision: optional(bool),
})
export type Port = Partial<Of<typeof port>>

export const network = compact(
  struct('api.NetworkResource', {
    Mode: optional(string),
    CIDR: optional(string),
    IP: optional(string),
    Hostname: optional(string),
    MBits: optional(int),
    DNS: optional(
      nullable(struct('api.DNSConfig', { Servers: slice(string), Searches: slice(string), Options: slice(string) })),
    ),
    CNI: optional(nullable(struct('api.CNIConfig', { Args: labels }))),
    ReservedPorts: optional(listOf(compact(port))),
    DynamicPorts: optional(listOf(compact(port))),
  }),
)
export type Network = Of<typeof network>
