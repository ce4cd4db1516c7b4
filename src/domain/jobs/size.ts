// Whether a job is small enough to emulate. A short job can ask for much, since its allocations multiply its parts.
import { Budget, LimitError } from '../../lang/budget.ts'
import { roughSize } from '../../lang/json/size.ts'
import { inMiB, LIMITS } from '../../lang/limits.ts'
import type { NodeIdentity } from '../nodes/node.ts'
import { jobTooLarge } from '../refusals/jobs.ts'
import { isOwn } from '../services/registration.ts'
import { inScopeOf, requireReadablePatterns, unmetConstraints } from './constraints.ts'
import { comparesAllocations } from './distinct.ts'
import { runsOnEveryNode, type Job, type TaskGroup } from './job.ts'
import { pluginTasks } from './plugins.ts'
import { portsOf } from './validate/network.ts'

const volumesOf = ({ Volumes }: TaskGroup) => Object.values(Volumes ?? {})

/** What one allocation of a group adds to each total. */
const TOTALS: { what: string; limit: number; of(group: TaskGroup, job: Job): number }[] = [
  { what: 'allocations', limit: LIMITS.allocationsPerJob, of: () => 1 },
  { what: 'tasks over all its allocations', limit: LIMITS.tasksPerJob, of: ({ Tasks }) => Tasks.length },
  { what: 'volumes over all its allocations', limit: LIMITS.volumesPerJob, of: (group) => volumesOf(group).length },
  {
    what: 'plugin tasks over all its allocations',
    limit: LIMITS.pluginTasksPerJob,
    of: (group) => pluginTasks(group).length,
  },
  { what: 'bytes of names and options over all its allocations', limit: LIMITS.nameBytesPerJob, of: nameBytes },
]

const REGISTRATION_BYTES = 100
const STEPS_PER_CHECK = 5
const NODES_COUNTED_PER_STEP = 4

interface CountedGroup {
  group: TaskGroup
  /** The most allocations that it can have. */
  count: number
}

/** `nodes` are those that take allocations. */
export function requireAffordable(job: Job, nodes: readonly NodeIdentity[]): CountedGroup[] {
  const groups = job.TaskGroups
  if (groups.length > LIMITS.groupsPerJob) throw jobTooLarge(groups.length, 'groups', LIMITS.groupsPerJob)
  const widest = groups.reduce((most, { Tasks }) => Math.max(most, Tasks.length), 0)
  if (widest > LIMITS.tasksPerGroup) throw jobTooLarge(widest, 'tasks in one group', LIMITS.tasksPerGroup)
  if (roughSize(job, LIMITS.jobBytes) > LIMITS.jobBytes) {
    throw new LimitError(`the job, with its defaults, is larger than the limit of ${inMiB(LIMITS.jobBytes)}`)
  }
  const holders = [job, ...groups, ...groups.flatMap(({ Tasks }) => Tasks)]
  requireReadablePatterns(holders.flatMap(({ Constraints }) => Constraints ?? []))

  const inScope = nodes.filter(inScopeOf(job))
  const unmet = unmetConstraints(job)
  const counted = groups.map((group) => {
    const suitable = inScope.filter((node) => unmet(group, node) === undefined).length
    const count = runsOnEveryNode(job) ? suitable * Math.min(group.Count, 1) : countOf(group)
    return { group, count }
  })
  for (const { what, limit, of } of TOTALS) {
    const total = counted.reduce((sum, { group, count }) => sum + count * of(group, job), 0)
    if (total > limit) throw jobTooLarge(total, what, limit)
  }
  payForPlacing(job, counted, inScope.length)
  return counted
}

/** Each node is tried against a group's volumes and distinct rules, each task inherits meta and ports, and mounts. */
function payForPlacing(job: Job, counted: readonly CountedGroup[], nodes: number): void {
  const budget = new Budget('placing the job')
  const rulesOf = ({ Constraints }: Job | TaskGroup): number => Constraints?.filter(comparesAllocations).length ?? 0
  const [jobRules, jobMeta] = [rulesOf(job), Object.keys(job.Meta ?? {}).length]
  for (const { group, count } of counted) {
    const checks = 1 + jobRules + rulesOf(group) + volumesOf(group).length
    const inherited = jobMeta + Object.keys(group.Meta ?? {}).length + portsOf(group.Networks).length
    const mounts = group.Tasks.reduce((sum, { VolumeMounts }) => sum + (VolumeMounts?.length ?? 0), 0)
    const spreads = (job.Spreads?.length ?? 0) + (group.Spreads?.length ?? 0)
    budget.spend(count * mounts * STEPS_PER_CHECK + (count * nodes * spreads) / NODES_COUNTED_PER_STEP)
    budget.spend(((nodes + count) * checks + (1 + group.Tasks.length) * inherited) * STEPS_PER_CHECK)
  }
}

function countOf({ Count, Update }: TaskGroup): number {
  return Math.max(0, Count, Update?.Canary ?? 0)
}

function nameBytes(group: TaskGroup, job: Job): number {
  const names = [
    job.ID,
    group.Name,
    ...group.Tasks.map(({ Name }) => Name),
    ...volumesOf(group).map((each) => each?.Source ?? ''),
  ]
  const launches = pluginTasks(group).map(({ task: { Env, Config, CSIPluginConfig } }) => [
    Env?.CSI_SIM,
    Env?.CSI_NODE,
    Config?.image,
    Config?.args,
    CSIPluginConfig,
  ])
  const ports = [group, ...group.Tasks.map(({ Resources }) => Resources)].map(({ Networks }) => portsOf(Networks))
  const services = [group, ...group.Tasks].flatMap(({ Services }) => Services?.filter(isOwn) ?? [])
  const registrations = services.map(({ Name, PortLabel, Address, Tags, CanaryTags }) => [
    Name,
    PortLabel,
    Address,
    Tags,
    CanaryTags,
  ])
  return roughSize([names, launches, ports.flat(), registrations]) + services.length * REGISTRATION_BYTES
}
