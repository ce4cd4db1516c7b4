// Consul Connect: what it asks of a group, of a service's block, and of a proxy's task.
import { isIP } from 'node:net'
import { goQuote } from '../../../lang/go-text.ts'
import type { Connect, TransparentProxy } from '../blocks/connect.ts'
import type { Job, Task, TaskGroup } from '../job.ts'
import { unsignedFault } from './files.ts'
import { gatewayProblems } from './gateway.ts'
import { HIGHEST_PORT } from './network.ts'
import { advised, broken, collect, first, nested, prefixed, type Problems } from './problem.ts'

const HIGHEST_UID = 65535

export function* meshProblems({ TaskGroups }: Job): Problems {
  for (const group of TaskGroups) {
    const services = (group.Services ?? []).filter(({ Connect }) => Connect)
    for (const { Name, Connect } of services) {
      if (Connect?.SidecarService) {
        yield* meshNetworkProblems('sidecar', group)
        if (/\p{Lu}/u.test(Name)) {
          yield `Consul Connect service name ${goQuote(Name)} in group ${goQuote(group.Name)} must not contain uppercase characters`
        }
      } else if (Connect?.Gateway && !Connect.Native) yield* meshNetworkProblems('gateway', group)
    }
    yield* upstreamProblems(group)
    for (const { Connect } of services) {
      const transparent = Connect?.SidecarService?.Proxy?.TransparentProxy
      if (!transparent) continue
      yield* redirectionProblems(transparent, group)
      if (services.length > 1) yield 'Consul Connect transparent proxy requires there is only one connect block'
    }
  }
}

export function* meshNetworkProblems(
  user: 'sidecar' | 'gateway' | 'expose check',
  { Name, Networks }: TaskGroup,
): Problems {
  const group = `for Consul Connect: group ${goQuote(Name)}`
  const advice = 'Give the group one `network` block, with `mode = "bridge"`.'
  const mode = Networks?.[0]?.Mode ?? ''
  const takesHost = user === 'gateway'
  if (Networks?.length !== 1) {
    yield advised(
      `connect ${user}: must have exactly one network ${group} has ${Networks?.length ?? 0} networks`,
      advice,
    )
  } else if (mode !== 'bridge' && !mode.startsWith('cni/') && !(takesHost && mode === 'host')) {
    const modes = takesHost ? '"bridge", "host", or "cni/*"' : '"bridge" or "cni/*"'
    yield advised(
      `connect ${user}: invalid network mode ${group} uses network mode ${goQuote(mode)}; must be ${modes}`,
      advice,
    )
  }
}

function* upstreamProblems(group: TaskGroup): Problems {
  const users = new Map<string, string>()
  for (const { Name, Connect } of group.Services ?? []) {
    for (const upstream of Connect?.SidecarService?.Proxy?.Upstreams ?? []) {
      const { LocalBindAddress: host, LocalBindPort, LocalBindSocketPath } = upstream
      const address = LocalBindSocketPath || `${host.includes(':') ? `[${host}]` : host}:${LocalBindPort}`
      const other = users.get(address)
      users.set(address, Name)
      if (other === undefined) continue
      const services = `${goQuote(Name)} and ${goQuote(other)} in group ${goQuote(group.Name)}`
      yield `Consul Connect services ${services} using same address for upstreams (${address})`
    }
  }
}

function* redirectionProblems({ ExcludeInboundPorts, NoDNS }: TransparentProxy, { Networks }: TaskGroup): Problems {
  const subject = 'Consul Connect transparent proxy'
  if (!NoDNS && Networks?.some(({ DNS }) => Object.values(DNS ?? {}).some((list) => list?.length))) {
    yield `${subject} cannot be used with network.dns unless no_dns=true`
  }
  const reserved = new Set(Networks?.flatMap(({ ReservedPorts }) => ReservedPorts ?? []).map(({ Label }) => Label))
  for (const port of ExcludeInboundPorts ?? []) {
    if (reserved.has(port) || !unsignedFault(port, 10, HIGHEST_PORT)) continue
    yield `${subject} port ${goQuote(port)} must be numeric or one of network.port labels`
  }
}

export function* exposeProblems({ TaskGroups }: Job): Problems {
  for (const group of TaskGroups) {
    const exposed = ({ Services }: Task | TaskGroup) =>
      (Services ?? []).flatMap((service) => {
        const check = service.Checks?.find(({ Expose }) => Expose)
        return check ? [{ service, name: `${service.Name}->${check.Name}` }] : []
      })
    if (exposed(group).length > 0) yield* meshNetworkProblems('expose check', group)
    for (const { service, name } of exposed(group)) {
      if (!service.Connect?.SidecarService)
        yield `exposed service check ${group.Name}->${name} requires use of sidecar_proxy`
    }
    for (const task of group.Tasks) {
      for (const { name } of exposed(task))
        yield `exposed service check ${group.Name}[${task.Name}]->${name} is not a task-group service`
    }
  }
}

export function connectProblems({ Native, SidecarService, Gateway }: Connect): Problems {
  const transparent = SidecarService?.Proxy?.TransparentProxy
  const ofProxy = collect(transparent ? transparentProxyProblems(transparent) : [])
  return first(
    ofProxy.length > 1 ? nested('', ofProxy) : ofProxy,
    broken([
      [
        [Native, SidecarService, Gateway].filter(Boolean).length !== 1,
        'Consul Connect must be exclusively native, make use of a sidecar, or represent a Gateway',
      ],
    ]),
    Gateway ? gatewayProblems(Gateway) : [],
  )
}

function* transparentProxyProblems({ ExcludeOutboundCIDRs, UID, ExcludeUIDs }: TransparentProxy): Problems {
  for (const cidr of ExcludeOutboundCIDRs ?? []) {
    const subject = 'could not parse transparent proxy excluded outbound CIDR as network prefix'
    yield* prefixed(`${subject}: netip.ParsePrefix(${goQuote(cidr)}): `, cidrProblems(cidr))
  }
  for (const [field, ids] of Object.entries({ UID: UID ? [UID] : [], ExcludeUIDs })) {
    for (const id of ids ?? []) {
      const fault = unsignedFault(id, 10, HIGHEST_UID)
      if (fault) yield `transparent proxy block has invalid ${field} field: invalid user ID ${goQuote(id)}: ${fault}`
    }
  }
}

function cidrProblems(cidr: string): Problems {
  const slash = cidr.lastIndexOf('/')
  const [address, bits] = [cidr.slice(0, slash), cidr.slice(slash + 1)]
  return first(
    broken([
      [slash < 0, "no '/'"],
      [!isIP(address), `ParseAddr(${goQuote(address)}): unable to parse IP`],
      [address.includes('%'), 'IPv6 zones cannot be present in a prefix'],
      [!/^(0|[1-9]\d*)$/.test(bits), `bad bits after slash: ${goQuote(bits)}`],
      [Number(bits) > (isIP(address) === 4 ? 32 : 128), 'prefix length out of range'],
    ]),
  )
}

export function proxyTaskProblems({ Kind, Leader, Services }: Task, group: TaskGroup): Problems {
  const service = /^connect-proxy:(.+)/s.exec(Kind)?.[1]
  if (service === undefined) return []
  const proxied = (group.Services ?? []).filter(({ Connect }) => Connect?.SidecarService).map(({ Name }) => Name)
  const missing =
    proxied.length === 0
      ? `No Connect services in task group with Connect proxy (${goQuote(service)})`
      : `Connect proxy service name (${goQuote(service)}) not found in Connect services from task group: [${proxied.join(' ')}]`
  return broken([
    [Services, 'Connect proxy task must not have a service block'],
    [Leader, 'Connect proxy task must not have leader set'],
    [!proxied.includes(service), missing],
  ])
}
