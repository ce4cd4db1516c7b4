// The one imaginary agent, which is the region's server and its first node.
import { NODE_ADDRESS, NOMAD_VERSION } from '../domain/nodes/facts.ts'
import { DEFAULT_DATACENTER } from '../domain/nodes/node.ts'
import type { AgentTls } from '../domain/tls.ts'
import { anything, bool, int, list, object, optional, record, string, struct, type Of } from '../lang/shape/shape.ts'
import { httpAddress, type ServedAt } from './served-at.ts'

export const AGENT_NAME = 'node-1'
const PORTS = { RPC: 4647, Serf: 4648 }
const SERVER_ID = '5c51c0de-0000-4000-8000-000000000001'
const REVISION = 'nomad-csi-mock'

export const RPC_ADDRESS = `${NODE_ADDRESS}:${PORTS.RPC}`

const memberShape = struct('api.AgentMember', {
  Addr: string,
  DelegateCur: int,
  DelegateMax: int,
  DelegateMin: int,
  Name: string,
  Port: int,
  ProtocolCur: int,
  ProtocolMax: int,
  ProtocolMin: int,
  Status: string,
  Tags: record(string),
})

function member(region: string): Of<typeof memberShape> {
  return {
    Addr: NODE_ADDRESS,
    DelegateCur: 4,
    DelegateMax: 5,
    DelegateMin: 2,
    Name: `${AGENT_NAME}.${region}`,
    Port: PORTS.Serf,
    ProtocolCur: 2,
    ProtocolMax: 5,
    ProtocolMin: 1,
    Status: 'alive',
    Tags: {
      bootstrap: '1',
      build: NOMAD_VERSION,
      dc: DEFAULT_DATACENTER,
      expect: '1',
      id: SERVER_ID,
      port: String(PORTS.RPC),
      raft_vsn: '3',
      region,
      revision: REVISION,
      role: 'nomad',
      rpc_addr: NODE_ADDRESS,
      vsn: '1',
    },
  }
}

export const membersShape = struct('api.ServerMembers', {
  Members: list(memberShape),
  ServerDC: string,
  ServerName: string,
  ServerRegion: string,
})

export function membersReply(region: string): Of<typeof membersShape> {
  return { Members: [member(region)], ServerDC: DEFAULT_DATACENTER, ServerName: AGENT_NAME, ServerRegion: region }
}

const health = optional(object({ message: string, ok: bool }))
export const healthShape = object({ client: health, server: health })

/** With no types, both. */
export function healthReply(types: string[]): Of<typeof healthShape> {
  const asked = ['client', 'server'].filter((type) => types.length === 0 || types.includes(type))
  return Object.fromEntries(asked.map((type) => [type, { message: 'ok', ok: true }]))
}

export const selfShape = object({ config: record(anything), member: memberShape, stats: record(record(string)) })

export interface Agent {
  region: string
  hasAcls: boolean
  /** Of the latest write. */
  index: number
  nodeId: string
  servedAt: ServedAt
  tls: AgentTls | undefined
}

export function selfReply(agent: Agent): Of<typeof selfShape> {
  const index = String(agent.index)
  return {
    config: configuration(agent),
    member: member(agent.region),
    stats: {
      client: { known_servers: RPC_ADDRESS, node_id: agent.nodeId },
      nomad: { bootstrap: 'true', known_regions: '1', leader: 'true', leader_addr: RPC_ADDRESS, server: 'true' },
      raft: { applied_index: index, commit_index: index, last_log_index: index, num_peers: '0', state: 'Leader' },
      runtime: { arch: 'amd64', 'kernel.name': 'linux' },
      serf: { encrypted: 'false', failed: '0', left: '0', members: '1' },
    },
  }
}

/** The part of an agent's configuration that clients read. */
function configuration({ hasAcls, region, servedAt, tls }: Agent): Of<typeof selfShape>['config'] {
  const cacheLifetime = 30e9
  return {
    ACL: {
      Enabled: hasAcls,
      PolicyTTL: cacheLifetime,
      ReplicationToken: '',
      RoleTTL: cacheLifetime,
      TokenMaxExpirationTTL: 0,
      TokenMinExpirationTTL: 0,
      TokenTTL: cacheLifetime,
    },
    Addresses: { HTTP: NODE_ADDRESS, RPC: NODE_ADDRESS, Serf: NODE_ADDRESS },
    AdvertiseAddrs: { HTTP: httpAddress(servedAt), RPC: RPC_ADDRESS, Serf: `${NODE_ADDRESS}:${PORTS.Serf}` },
    BindAddr: NODE_ADDRESS,
    Client: { Enabled: true, NodeClass: '', NodePool: 'default' },
    Datacenter: DEFAULT_DATACENTER,
    DevMode: true,
    NodeName: AGENT_NAME,
    Ports: { HTTP: servedAt.port, ...PORTS },
    Region: region,
    Server: { BootstrapExpect: 1, EnableEventBroker: true, Enabled: true },
    TLSConfig: {
      CAFile: tls?.caFile ?? '',
      CertFile: tls?.certFile ?? '',
      EnableHTTP: tls !== undefined,
      EnableRPC: false,
      KeyFile: tls?.keyFile ?? '',
      VerifyHTTPSClient: tls?.isMutual ?? false,
      VerifyServerHostname: false,
    },
    // With the web UI off, the CLI prints no links to it.
    UI: { Enabled: false, ShowCLIHints: false },
    Version: { Revision: REVISION, Version: NOMAD_VERSION, VersionMetadata: '', VersionPrerelease: '' },
  }
}
