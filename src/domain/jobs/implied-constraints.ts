// The constraints that Nomad adds to a job for the features that it uses, in the order in which they appear.
import { constraintText } from './blocks/placement.ts'
import type { Service } from './blocks/service.ts'
import type { Constraint, Task, TaskGroup } from './job.ts'

export const BRIDGE_PLUGINS = ['bridge', 'firewall', 'host-local', 'loopback', 'portmap']

export const CONSUL = attribute('consul.version', 'semver', '>= 1.8.0')
const IDENTITIES = attribute('nomad.version', 'semver', '>= 1.7.0-a')

export function withImpliedConstraints(group: TaskGroup): TaskGroup {
  const Tasks = group.Tasks.map((task) => constrained(task, [...impliedByTask(task)]))
  const implied = constrained({ ...group, Tasks }, [...impliedByGroup(group)])
  const identifies = ({ Services }: Task | TaskGroup) => Services?.some(({ Identity }) => Identity)
  if (!identifies(group) && !Tasks.some((task) => task.Identities?.length || identifies(task))) return implied
  // Nomad adds this one even where it is already there.
  return { ...implied, Constraints: [...(implied.Constraints ?? []), IDENTITIES] }
}

function* impliedByTask({ Consul, Services }: Task): Iterable<Constraint> {
  if (usesConsul(Services)) yield CONSUL
  if (Consul?.Partition) yield attribute('consul.partition', '=', Consul.Partition)
}

function* impliedByGroup(group: TaskGroup): Iterable<Constraint> {
  const { Tasks } = group
  const partition = (group.Consul ?? Tasks.findLast(({ Consul }) => Consul?.Partition)?.Consul)?.Partition
  if (partition) yield attribute('consul.partition', '=', partition)
  for (const { Provider } of Tasks.flatMap((task) => task.Secrets ?? [])) {
    yield attribute(`plugins.secrets.${Provider}.version`, 'is_set', '')
  }
  const signals = [...new Set(Tasks.flatMap(signalsOf))].sort()
  if (signals.length > 0) yield attribute('os.signals', 'set_contains', signals.join(','))

  const services = [group, ...Tasks].flatMap(({ Services }) => Services ?? [])
  const native = services.filter(({ Provider }) => Provider === 'nomad')
  if (native.length > 0) yield attribute('nomad.service_discovery', '=', 'true')
  if (native.some(({ Checks }) => Checks)) yield attribute('nomad.version', 'semver', '>= 1.4.0')
  if (usesConsul(group.Services)) yield CONSUL

  if (group.Networks?.some(({ Mode }) => Mode === 'bridge')) {
    yield* BRIDGE_PLUGINS.map((name) => attribute(`plugins.cni.version.${name}`, 'semver', '>= 0.4.0'))
  }
  if (group.Services?.some(({ Connect }) => Connect?.SidecarService?.Proxy?.TransparentProxy)) {
    yield attribute('plugins.cni.version.consul-cni', 'semver', '>= 1.4.2')
    yield attribute('nomad.version', 'semver', '>= 1.8.0-dev')
  }
}

function signalsOf({ KillSignal, Templates }: Task): string[] {
  const signalled = (Templates ?? []).filter(({ ChangeMode }) => ChangeMode === 'signal')
  return [...(KillSignal ? [KillSignal] : []), ...signalled.map(({ ChangeSignal }) => ChangeSignal)]
}

function usesConsul(services: Service[] | null): boolean {
  return services?.some(({ Provider }) => Provider === 'consul') ?? false
}

export function attribute(name: string, Operand: string, RTarget: string): Constraint {
  return { LTarget: `\${attr.${name}}`, Operand, RTarget }
}

/** Adds those of `implied` that the owner lacks, so that a job can be read back and submitted again. */
function constrained<T extends Task | TaskGroup>(owner: T, implied: Constraint[]): T {
  if (implied.length === 0) return owner
  const Constraints = [...(owner.Constraints ?? [])]
  const present = new Set(Constraints.map(constraintText))
  for (const constraint of implied) {
    if (!present.has(constraintText(constraint))) Constraints.push(constraint)
    present.add(constraintText(constraint))
  }
  return { ...owner, Constraints }
}
