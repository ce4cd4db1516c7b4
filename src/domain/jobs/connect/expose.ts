// A check with `expose` reaches its service through a path of the sidecar's proxy, which Nomad adds.
import type { Budget } from '../../../lang/budget.ts'
import { encodeJson } from '../../../lang/json/encode.ts'
import { zeroOf } from '../../../lang/shape/types.ts'
import { jobMutatorFailed } from '../../refusals/jobs.ts'
import { sidecarProxy, type ExposedPath } from '../blocks/connect.ts'
import type { Check, Service } from '../blocks/service.ts'
import type { TaskGroup } from '../job.ts'
import { meshNetworkProblems } from '../validate/connect.ts'
import { portsOf } from '../validate/network.ts'
import { advised, collect } from '../validate/problem.ts'
import { addPorts, shortHash } from './ports.ts'

export function withExposedChecks(given: TaskGroup, budget: Budget): TaskGroup {
  if (!given.Services?.some((service) => exposedChecks(service).length > 0)) return given
  const [problem] = collect(meshNetworkProblems('expose check', given))
  if (problem) throw jobMutatorFailed('expose-check', problem)

  const group = structuredClone(given)
  const ports = new Map(portsOf(group.Networks).map(({ Label, Value }) => [Label, Value ?? 0]))
  const added: string[] = []
  for (const service of group.Services ?? []) {
    const paths = exposedChecks(service).map((check): ExposedPath => {
      budget.spend(service.Name.length)
      if (!check.PortLabel)
        added.push((check.PortLabel = `svc_${service.Name}_ck_${shortHash(encodeJson([check, added.length]))}`))
      const LocalPathPort = ports.get(service.PortLabel) || Number(/^[+-]?\d+$/.exec(service.PortLabel))
      if (LocalPathPort <= 0)
        throw jobMutatorFailed('expose-check', unknownPort(`${group.Name}->${service.Name}->${check.Name}`))
      return { ListenerPort: check.PortLabel, LocalPathPort, Path: check.Path, Protocol: check.Protocol }
    })
    const sidecar = service.Connect?.SidecarService
    if (!sidecar || paths.length === 0) continue
    const proxy = (sidecar.Proxy ??= zeroOf(sidecarProxy))
    const own = proxy.Expose?.Paths ?? []
    const present = new Set(own.map((path) => encodeJson(path)))
    proxy.Expose = { Paths: [...own, ...paths.filter((path) => present.size < present.add(encodeJson(path)).size)] }
  }
  addPorts(group, added)
  return group
}

function exposedChecks({ Checks, Connect }: Service): Check[] {
  if (!Connect?.SidecarService) return []
  return (Checks ?? []).filter(
    ({ Expose, Type, Path }) => Expose && /^(grpc|http)$/i.test(Type) && Path.startsWith('/'),
  )
}

function unknownPort(check: string) {
  return advised(
    `unable to determine local service port for service check ${check}`,
    "Set the service's `port` to the number that its task listens on, or to the label of a static port.",
  )
}
