// What Nomad adds to a group for its Connect services: a proxy's task and port, and a gateway's bind addresses.
import type { Budget } from '../../../lang/budget.ts'
import { zeroOf } from '../../../lang/shape/types.ts'
import { jobMutatorFailed } from '../../refusals/jobs.ts'
import { gatewayProxy, type Connect, type Gateway } from '../blocks/connect.ts'
import { RUNTIME_VARIABLE } from '../blocks/fields.ts'
import type { Service } from '../blocks/service.ts'
import type { Job, Task, TaskGroup } from '../job.ts'
import { advised } from '../validate/problem.ts'
import { envoyTask, overridden } from './envoy.ts'
import { addPorts, shortHash } from './ports.ts'

type JobFacts = Pick<Job, 'ID' | 'Name' | 'Region' | 'Meta'>

/** A job that was read back has all of this already, and gets nothing twice. */
export function withProxies(given: TaskGroup, job: JobFacts, budget: Budget): TaskGroup {
  if (!given.Networks || !given.Services?.some(({ Connect }) => Connect)) return given
  const group = structuredClone(given)
  const variables = variablesOf(group, job)
  for (const service of group.Services ?? []) {
    const { Connect } = service
    if (!Connect) continue
    if (Connect.SidecarService || !Connect.Native) service.Name = interpolated(service.Name, variables, budget)
    budget.spend(group.Tasks.length + (group.Networks?.[0]?.DynamicPorts?.length ?? 0))
    if (Connect.SidecarService) addSidecar(group, service, Connect)
    else if (Connect.Native) markNativeTask(group, service)
    else if (Connect.Gateway) addGateway(group, service, Connect, Connect.Gateway)
  }
  return group
}

function interpolated(text: string, variables: Map<string, string>, budget: Budget): string {
  return text.replace(RUNTIME_VARIABLE, (reference, name: string) => {
    const value = variables.get(name) ?? reference
    budget.spend(value.length)
    return value
  })
}

/** The variables that are known before the job is placed. */
function variablesOf(group: TaskGroup, job: JobFacts): Map<string, string> {
  const meta = Object.entries({ ...job.Meta, ...group.Meta }).flatMap(([key, value]) =>
    [key, key.toUpperCase()].map((name) => [`NOMAD_META_${name}`, value] as const),
  )
  const names = {
    NOMAD_ALLOC_INDEX: '0',
    NOMAD_GROUP_NAME: group.Name,
    NOMAD_JOB_ID: job.ID,
    NOMAD_JOB_NAME: job.Name,
    NOMAD_REGION: job.Region,
  }
  return new Map([...meta, ...Object.entries(names)])
}

function addSidecar(group: TaskGroup, service: Service, { SidecarService, SidecarTask }: Connect): void {
  const name = `connect-proxy-${service.Name}`
  let task = group.Tasks.find(({ Kind }) => Kind === `connect-proxy:${service.Name}`)
  if (!task) {
    task = { ...envoyTask(group, 'proxy', service.Name), Lifecycle: { Hook: 'prestart', Sidecar: true } }
    if (group.Tasks.some(({ Name }) => Name === name)) task.Name += `-${shortHash(name)}`
    group.Tasks.push(task)
  }
  Object.assign(task, overridden(task, SidecarTask))
  addPorts(group, [SidecarService?.Port || name])
}

function markNativeTask({ Name, Tasks }: TaskGroup, service: Service): void {
  const { TaskName } = service
  const named = (task: Task): boolean => (TaskName ? task.Name === TaskName : Tasks.length === 1)
  const task = Tasks.find(named)
  if (!task) {
    const subject = `Consul Connect Native service ${Name}->${service.Name}`
    const text = TaskName
      ? `task ${TaskName} named by ${subject} does not exist`
      : `task for ${subject} is ambiguous and must be set`
    throw jobMutatorFailed('connect', advised(text, "Set the service's `task` to one of the group's tasks."))
  }
  task.Kind = `connect-native:${service.Name}`
  service.TaskName = task.Name
}

function addGateway(group: TaskGroup, service: Service, { SidecarTask }: Connect, gateway: Gateway): void {
  const kind = gateway.Mesh ? 'mesh' : gateway.Ingress ? 'ingress' : 'terminating'
  const name = `connect-${kind}-${service.Name}`
  const mode = group.Networks?.[0]?.Mode
  const proxy = (gateway.Proxy ??= zeroOf(gatewayProxy))
  const bindsItself =
    proxy.EnvoyGatewayBindAddresses || proxy.EnvoyGatewayNoDefaultBind || proxy.EnvoyGatewayBindTaggedAddresses
  if (mode !== 'host' && !bindsItself) {
    proxy.EnvoyGatewayNoDefaultBind = true
    proxy.EnvoyGatewayBindAddresses = bindAddresses(gateway)
  }
  if (gateway.Terminating && !service.PortLabel) {
    service.PortLabel = `connect-terminating-${service.Name}`
    addPorts(group, [service.PortLabel])
  }
  if (gateway.Mesh) {
    if (!service.PortLabel)
      throw jobMutatorFailed(
        'connect',
        advised('service.port must be set for mesh gateway service', 'Give the service a `port`.'),
      )
    addPorts(group, [`${name}-lan`])
  }
  if (group.Tasks.some(({ Kind }) => Kind === `connect-${kind}:${service.Name}`)) return
  const task = envoyTask(group, kind, service.Name, gateway)
  group.Tasks.push(overridden(task, SidecarTask))
}

function bindAddresses({ Ingress, Terminating, Mesh }: Gateway): Record<string, { Address: string; Port: number }> {
  const on = (Port: number) => ({ Address: '0.0.0.0', Port })
  if (Ingress) {
    const listeners = Ingress.Listeners ?? []
    return Object.fromEntries(
      listeners.flatMap(({ Port, Services }) => (Services ?? []).map(({ Name }) => [Name, on(Port)])),
    )
  }
  if (Terminating) return { default: on(-1) }
  return Mesh ? { lan: on(-1), wan: on(-1) } : {}
}
