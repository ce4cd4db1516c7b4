import { compareBytes, goQuote } from '../../../lang/go-text.ts'
import { RUNTIME_VARIABLE } from '../blocks/fields.ts'
import type { Service } from '../blocks/service.ts'
import type { Task, TaskGroup } from '../job.ts'
import { ADDRESS_MODES, checkProblems, needsPort, UPDATE_RULES } from './checks.ts'
import { connectProblems } from './connect.ts'
import { portsOf } from './network.ts'
import { advised, broken, collect, nested, repeats, type Problems } from './problem.ts'

const KINDS = ['', 'api-gateway', 'ingress-gateway', 'mesh-gateway', 'terminating-gateway']
const NAME = /^[a-z\d]([a-z\d-]{0,61}[a-z\d])?$/i
/** Nomad counts a `${…}` in a name as seven characters. */
const INTERPOLATED = 'x'.repeat(7)

export function* groupServiceProblems(group: TaskGroup): Problems {
  yield* nested('Task group service validation failed: ', serviceListProblems(group))
  yield* nested('Task group service check validation failed: ', scriptProblems(group))
}

function* serviceListProblems({ Services, Tasks }: TaskGroup): Problems {
  const isRepeated = repeats()
  const duplicates = new Set<string>()
  function note(owner: string, { Name, PortLabel }: Service): void {
    if (isRepeated(JSON.stringify([owner, Name, PortLabel]))) duplicates.add(`${owner}->${Name}:${PortLabel}`)
  }

  for (const task of Tasks) {
    for (const service of task.Services ?? []) {
      yield* ownerProblems(service, task)
      note(task.Name, service)
    }
  }
  const tasks = new Set(Tasks.map(({ Name }) => Name))
  for (const [at, service] of (Services ?? []).entries()) {
    note('group', service)
    const own = collect(nested(`Service[${at}] ${service.Name} validation failed: `, serviceProblems(service)))
    yield* own.length > 0 ? own : groupLevelProblems(service, tasks)
  }
  if (duplicates.size > 0) yield `Services are not unique: [${[...duplicates].sort(compareBytes).join(' ')}]`
  const all = [...(Services ?? []), ...Tasks.flatMap((task) => task.Services ?? [])]
  if (new Set(all.map(({ Provider }) => Provider)).size > 1) {
    yield 'Multiple service providers used: task group services must use the same provider'
  }
}

function* ownerProblems({ Name, TaskName, Checks }: Service, task: Task): Problems {
  if (TaskName === task.Name) return
  const got = `got ${goQuote(TaskName)}`
  yield `Service ${Name} is invalid: may only specify task the service belongs to, ${got}`
  for (const check of Checks ?? []) {
    yield `Check ${check.Name} is invalid: may only specify task the check belongs to, ${got}`
  }
}

function* groupLevelProblems({ Name, AddressMode, Checks }: Service, tasks: Set<string>): Problems {
  const mode = 'cannot use address_mode="driver"'
  if (AddressMode === 'driver')
    yield `service ${goQuote(Name)} ${mode}, only services defined in a "task" block can use this mode`
  for (const check of Checks ?? []) {
    if (check.TaskName === '') continue
    if (check.AddressMode === 'driver') {
      yield `Check ${goQuote(Name)} invalid: ${mode}, only checks defined in a "task" service block can use this mode`
    }
    if (!tasks.has(check.TaskName)) yield `Check ${check.Name} invalid: refers to non-existent task ${check.TaskName}`
  }
}

function* scriptProblems(group: TaskGroup): Problems {
  for (const { Name, TaskName, Checks } of group.Services ?? []) {
    for (const check of TaskName ? [] : (Checks ?? [])) {
      if (check.Type !== 'script' || check.TaskName) continue
      yield `Service [${group.Name}]->${Name} or Check ${check.Name} must specify task parameter`
    }
  }
}

/** Only a task's services are held to the ports that there are. Nomad lets a group's name any. */
export function* taskServiceProblems({ Services, Resources }: Task, { Networks }: TaskGroup): Problems {
  if (!Services) return
  const isRepeated = repeats()
  const users = new Map<string, Set<string>>()
  const use = (label: string, { Name }: Service) => users.set(label, (users.get(label) ?? new Set<string>()).add(Name))

  for (const [at, service] of Services.entries()) {
    const { Name, PortLabel, AddressMode, Connect } = service
    const name = goQuote(Name)
    yield* nested(`service[${at}] ${name} validation failed: `, serviceProblems(service))
    yield* broken([
      [
        isOfAllocation(AddressMode),
        `service ${name} cannot use address_mode="${AddressMode}", only services defined in a "group" block can use this mode`,
      ],
      [isRepeated(Name + PortLabel), `service ${name} is duplicate`],
      [Connect, `service ${name} cannot have "connect" block, only services defined in a "group" block can`],
    ])
    if (PortLabel && !(AddressMode === 'driver' && isNumber(PortLabel))) use(PortLabel, service)
    yield* taskCheckProblems(service, (label) => use(label, service))
  }

  const known = new Set([...portsOf(Networks), ...portsOf(Resources.Networks)].map(({ Label }) => Label))
  for (const [label, services] of [...users].sort(([a], [b]) => compareBytes(a, b))) {
    if (known.has(label)) continue
    yield advised(
      `port label ${goQuote(label)} referenced by services ${[...services].sort(compareBytes).join(', ')} does not exist`,
      `Add \`port ${goQuote(label)} {}\` to the group's \`network\` block.`,
    )
  }
}

function* taskCheckProblems(service: Service, use: (label: string) => void): Problems {
  const isRepeated = repeats()
  for (const check of service.Checks ?? []) {
    const { Name, AddressMode } = check
    const name = goQuote(Name)
    if (isRepeated(Name)) yield `check ${name} is duplicate`
    if (isOfAllocation(AddressMode)) {
      yield `check ${goQuote(service.Name)} cannot use address_mode="${AddressMode}", only checks defined in a "group" service block can use this mode`
    }
    if (!needsPort(check)) continue
    const port = check.PortLabel || service.PortLabel
    if (port === '') yield `check ${name} is missing a port`
    else if (!isNumber(port)) use(port)
    else if (AddressMode !== 'driver')
      yield `check ${name} cannot use a numeric port ${Number(port)} without setting address_mode="driver"`
    else if (Number(port) <= 0) yield `check ${name} has invalid numeric port ${Number(port)}`
  }
}

function* serviceProblems(service: Service): Problems {
  const { Name, Address, AddressMode, OnUpdate, Provider, Kind, Connect, Identity } = service
  yield* broken([
    [
      !NAME.test(Name.replace(RUNTIME_VARIABLE, INTERPOLATED)),
      'Service name must be valid per RFC 1123 and can contain only alphanumeric characters or dashes ' +
        `and must be no longer than 63 characters: ${goQuote(Name)}`,
    ],
    [Address && ADDRESS_MODES.includes(AddressMode), 'Service address_mode must be "auto" if address is set'],
    [
      !['auto', ...ADDRESS_MODES].includes(AddressMode),
      `Service address_mode must be "auto", "host", or "driver"; not ${goQuote(AddressMode)}`,
    ],
    [
      !UPDATE_RULES.includes(OnUpdate),
      `Service on_update must be "require_healthy", "ignore_warnings", or "ignore"; not ${goQuote(OnUpdate)}`,
    ],
  ])
  if (Provider !== 'consul' && Provider !== 'nomad') {
    yield `Service provider must be "consul", or "nomad"; not ${goQuote(Provider)}`
  } else {
    for (const check of service.Checks ?? []) yield* checkProblems(check, service)
  }
  if (Provider === 'nomad' && Connect) yield 'Service with provider nomad cannot include Connect blocks'
  if (Provider === 'consul') {
    if (!KINDS.includes(Kind)) yield `Service ${Name} kind must be one of consul service kind or empty`
    if (Connect) yield* connectProblems(Connect)
    if (Connect?.Native && !service.TaskName) yield `Service ${Name} is Connect Native and requires setting the task`
    if (Connect?.Native && !service.PortLabel) yield `Service ${Name} is Connect Native and requires setting the port`
  }
  if (Identity && !Identity.Audience) yield 'Service identity must provide at least one target aud value'
}

function isOfAllocation(addressMode: string): boolean {
  return addressMode === 'alloc' || addressMode === 'alloc_ipv6'
}

function isNumber(label: string): boolean {
  return /^[+-]?\d+$/.test(label)
}
