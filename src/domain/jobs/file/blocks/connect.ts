// A service's `connect` block, as a job file spells it.
import { SECOND } from '../../blocks/fields.ts'
import * as hcl from '../schema.ts'
import { identity, logs, resources, volumeMounts } from './resources.ts'

const { block, bool, constant, droppingEmpty, duration, int, many, named, one, optional, string, strings } = hcl

const config = droppingEmpty(hcl.freeForm)
const labels = droppingEmpty(hcl.stringMap)
const someStrings = droppingEmpty(strings)
const portNumber = hcl.integer(16, false)
const limit = optional(hcl.integer(32, false))

const upstream = block({
  Config: config,
  Datacenter: string,
  DestinationName: string,
  DestinationNamespace: string,
  DestinationPartition: string,
  DestinationPeer: string,
  DestinationType: string,
  LocalBindAddress: string,
  LocalBindPort: int,
  LocalBindSocketMode: string,
  LocalBindSocketPath: string,
  MeshGateway: one(block({ Mode: string })),
})

const exposedPath = block({ ListenerPort: string, LocalPathPort: int, Path: string, Protocol: string })

const transparentProxy = block({
  ExcludeInboundPorts: someStrings,
  ExcludeOutboundCIDRs: named('exclude_outbound_cidrs', someStrings),
  ExcludeOutboundPorts: droppingEmpty(hcl.listOf(portNumber)),
  ExcludeUIDs: named('exclude_uids', someStrings),
  NoDNS: bool,
  OutboundPort: portNumber,
  UID: string,
})

const proxy = block({
  Config: config,
  Expose: one(block({ Path: constant(null), Paths: many('path', exposedPath) })),
  ExposeConfig: constant(null),
  LocalServiceAddress: string,
  LocalServicePort: int,
  TransparentProxy: one(transparentProxy),
  Upstreams: many('upstreams', upstream),
})

const sidecarService = block({
  DisableDefaultTCPCheck: bool,
  Meta: labels,
  Port: string,
  Proxy: one(proxy),
  Tags: someStrings,
})

const sidecarTask = block({
  Config: config,
  Driver: string,
  Env: labels,
  Identities: many('identity', identity),
  KillSignal: string,
  KillTimeout: optional(duration, 5 * SECOND),
  LogConfig: logs,
  Meta: labels,
  Name: string,
  Resources: resources,
  ShutdownDelay: optional(duration, 0),
  User: string,
  VolumeMounts: volumeMounts,
})

const tls = one(
  block({
    CipherSuites: strings,
    Enabled: bool,
    SDS: one(block({ CertResource: string, ClusterName: string })),
    TLSMaxVersion: string,
    TLSMinVersion: string,
  }),
)

const headerChanges = one(block({ Add: hcl.stringMap, Remove: strings, Set: hcl.stringMap }))

const ingressService = block({
  Hosts: someStrings,
  MaxConcurrentRequests: limit,
  MaxConnections: limit,
  MaxPendingRequests: limit,
  Name: string,
  RequestHeaders: headerChanges,
  ResponseHeaders: headerChanges,
  TLS: tls,
})

const listener = block({ Port: int, Protocol: hcl.usually(string, 'tcp'), Services: many('service', ingressService) })

const linkedService = block({ CAFile: string, CertFile: string, KeyFile: string, Name: string, SNI: string })

const gatewayProxy = block(
  {
    Config: config,
    ConnectTimeout: optional(duration, 5 * SECOND),
    EnvoyDNSDiscoveryType: string,
    EnvoyGatewayBindAddresses: many(
      'envoy_gateway_bind_addresses',
      block({ Address: string, Name: hcl.label, Port: int }),
    ),
    EnvoyGatewayBindTaggedAddresses: bool,
    EnvoyGatewayNoDefaultBind: bool,
  },
  {
    finish(struct) {
      struct.EnvoyGatewayBindAddresses = hcl.byName(struct.EnvoyGatewayBindAddresses)
    },
  },
)

const gateway = block({
  Ingress: one(block({ Listeners: many('listener', listener), TLS: tls })),
  Mesh: one(block({})),
  Proxy: one(gatewayProxy),
  Terminating: one(block({ Services: many('service', linkedService) })),
})

export const connect = one(
  block({ Gateway: one(gateway), Native: bool, SidecarService: one(sidecarService), SidecarTask: one(sidecarTask) }),
)
