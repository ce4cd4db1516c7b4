// A service's `connect` block: Consul's service mesh.
import {
  anything,
  bool,
  int,
  list,
  map,
  nullable,
  sizedInt,
  slice,
  string,
  struct,
  type Of,
} from '../../../lang/shape/shape.ts'
import { blocks, duration, emptyAs, labels, listOf, mapOf, SECOND, strings, unsetAs } from './fields.ts'
import { volumeMounts } from './storage.ts'
import { identity, logConfig, resources } from './task.ts'

const config = mapOf(anything)
const portNumber = sizedInt(16, false)
const limit = nullable(sizedInt(32, false))

const upstream = struct('api.ConsulUpstream', {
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
  MeshGateway: struct('api.ConsulMeshGateway', { Mode: string }),
})

const exposedPath = struct('api.ConsulExposePath', {
  ListenerPort: string,
  LocalPathPort: int,
  Path: string,
  Protocol: string,
})
export type ExposedPath = Of<typeof exposedPath>

const transparentProxy = struct('api.ConsulTransparentProxy', {
  ExcludeInboundPorts: strings,
  ExcludeOutboundCIDRs: strings,
  ExcludeOutboundPorts: listOf(portNumber),
  ExcludeUIDs: strings,
  NoDNS: bool,
  OutboundPort: portNumber,
  UID: string,
})
export type TransparentProxy = Of<typeof transparentProxy>

export const sidecarProxy = struct('api.ConsulProxy', {
  Config: config,
  Expose: nullable(struct('api.ConsulExposeConfig', { Paths: list(exposedPath) })),
  LocalServiceAddress: string,
  LocalServicePort: int,
  TransparentProxy: nullable(transparentProxy),
  Upstreams: blocks(upstream),
})

const sidecarService = struct('api.ConsulSidecarService', {
  DisableDefaultTCPCheck: bool,
  Meta: labels,
  Port: string,
  Proxy: nullable(sidecarProxy),
  Tags: strings,
})

const sidecarTask = struct('api.SidecarTask', {
  Config: config,
  Driver: string,
  Env: labels,
  Identities: blocks(identity),
  KillSignal: string,
  KillTimeout: unsetAs(duration, 5 * SECOND),
  LogConfig: logConfig,
  Meta: labels,
  Name: string,
  Resources: resources,
  ShutdownDelay: duration,
  User: string,
  VolumeMounts: volumeMounts,
})
export type SidecarTask = Of<typeof sidecarTask>

const tls = nullable(
  struct('api.ConsulGatewayTLSConfig', {
    CipherSuites: slice(string),
    Enabled: bool,
    SDS: nullable(struct('api.ConsulGatewayTLSSDSConfig', { CertResource: string, ClusterName: string })),
    TLSMaxVersion: string,
    TLSMinVersion: string,
  }),
)

const headerChanges = nullable(
  struct('api.ConsulHTTPHeaderModifiers', { Add: map(string), Remove: slice(string), Set: map(string) }),
)

const ingressService = struct('api.ConsulIngressService', {
  Hosts: strings,
  MaxConcurrentRequests: limit,
  MaxConnections: limit,
  MaxPendingRequests: limit,
  Name: string,
  RequestHeaders: headerChanges,
  ResponseHeaders: headerChanges,
  TLS: tls,
})

const listener = struct('api.ConsulIngressListener', {
  Port: int,
  Protocol: emptyAs(string, 'tcp'),
  Services: blocks(ingressService),
})
export type Listener = Of<typeof listener>

const linkedService = struct('api.ConsulLinkedService', {
  CAFile: string,
  CertFile: string,
  KeyFile: string,
  Name: string,
  SNI: string,
})
export type LinkedService = Of<typeof linkedService>

export const gatewayProxy = struct('api.ConsulGatewayProxy', {
  Config: config,
  ConnectTimeout: unsetAs(duration, 5 * SECOND),
  EnvoyDNSDiscoveryType: string,
  EnvoyGatewayBindAddresses: mapOf(struct('api.ConsulGatewayBindAddress', { Address: string, Port: int })),
  EnvoyGatewayBindTaggedAddresses: bool,
  EnvoyGatewayNoDefaultBind: bool,
})

const gateway = struct('api.ConsulGateway', {
  Ingress: nullable(struct('api.ConsulIngressConfigEntry', { Listeners: blocks(listener), TLS: tls })),
  Mesh: nullable(struct('api.ConsulMeshConfigEntry', {})),
  Proxy: nullable(gatewayProxy),
  Terminating: nullable(struct('api.ConsulTerminatingConfigEntry', { Services: blocks(linkedService) })),
})
export type Gateway = Of<typeof gateway>

export const connect = struct('api.ConsulConnect', {
  Gateway: nullable(gateway),
  Native: bool,
  SidecarService: nullable(sidecarService),
  SidecarTask: nullable(sidecarTask),
})
export type Connect = Of<typeof connect>
