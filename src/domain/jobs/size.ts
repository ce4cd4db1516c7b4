// Whether a job is small enough to emulate. A short job can ask for much, since its allocations multiply its parts.
import { Budget, LimitError, STEPS } from '../../lang/budget.ts'
import { roughSize } from '../../lang/json/size.ts'
import { inMiB, LIMITS } from '../../lang/limits.ts'
import { volumeIdOf } from '../claims/claim.ts'
import type { NodeIdentity } from '../nodes/node.ts'
import { jobTooLarge } from '../refusals/jobs.ts'
import { isOwn } from '../services/registration.ts'
import type { VolumeName } from '../volumes/volume.ts'
import { inScopeOf, requireReadablePatterns, unmetConstraints } from './constraints.ts'
import { comparesAllocations } from './distinct.ts'
import { runsOnEveryNode, type Job, type TaskGroup } from './job.ts'
import { csiVolumes, pluginTasks } from './plugins.ts'
import { portsOf } from './validate/network.ts'

const volumesOf = ({ Volumes }: TaskGroup) => Object.values(Volumes ?? {})

/** What one allocation of a group adds to each total. */
const TOTALS: { what: string; limit: number; of(group: TaskGroup, job: Job): number }[] = [
  { what: 'allocations', limit: LIMITS.allocationsPerJob, of: () => 1 },
  { what: 'tasks over all its allocations', limit: LIMITS.items, of: ({ Tasks }) => Tasks.length },
  { what: 'volumes over all its allocations', limit: LIMITS.items, of: (group) => volumesOf(group).length },
  {
    what: 'plugin tasks over all its allocations',
    limit: LIMITS.allocationsPerJob,
    of: (group) => pluginTasks(group).length,
  },
  { what: 'bytes of names and options over all its allocations', limit: LIMITS.jobBytes, of: nameBytes },
]

const REGISTRATION_BYTES = 100
interface CountedGroup {
  group: TaskGroup
  /** The most allocations that it can have. */
  count: number
}

/** `nodes` are those that take allocations. */
export function checkJobSize(job: Job, nodes: readonly NodeIdentity[]): void {
  const groups = job.TaskGroups
  if (groups.length > LIMITS.blocks) throw jobTooLarge(groups.length, 'groups', LIMITS.blocks)
  const widest = groups.reduce((most, { Tasks }) => Math.max(most, Tasks.length), 0)
  if (widest > LIMITS.blocks) throw jobTooLarge(widest, 'tasks in one group', LIMITS.blocks)
  if (roughSize(job, LIMITS.jobBytes) > LIMITS.jobBytes) {
    throw new LimitError(`the job, with its defaults, is larger than the limit of ${inMiB(LIMITS.jobBytes)}`)
  }
  const holders = [job, ...groups, ...groups.flatMap(({ Tasks }) => Tasks)]
  requireReadablePatterns(holders.flatMap(({ Constraints }) => Constraints ?? []))

  const inScope = nodes.filter(inScopeOf(job))
  const counted = countedGroups(job, inScope)
  for (const { what, limit, of } of TOTALS) {
    const total = counted.reduce((sum, { group, count }) => sum + count * of(group, job), 0)
    if (total > limit) throw jobTooLarge(total, what, limit)
  }
  checkPlacingWork(job, counted, inScope.length)
}

/** The CSI volume of each claim that the job's allocations can make. */
export function volumeUsesOf(job: Job, nodes: readonly NodeIdentity[]): VolumeName[] {
  if (!job.TaskGroups.some((group) => csiVolumes(group).length > 0)) return []
  return countedGroups(job, nodes.filter(inScopeOf(job))).flatMap(({ group, count }) =>
    csiVolumes(group).flatMap((request) =>
      Array.from({ length: count }, (_, index) => ({ namespace: job.Namespace, id: volumeIdOf(request, index) })),
    ),
  )
}

function countedGroups(job: Job, inScope: readonly NodeIdentity[]): CountedGroup[] {
  const unmet = unmetConstraints(job)
  return job.TaskGroups.map((group) => {
    const suitable = inScope.filter((node) => unmet(group, node) === undefined).length
    return { group, count: runsOnEveryNode(job) ? suitable * Math.min(group.Count, 1) : countOf(group) }
  })
}

/** Each node is tried against a group's volumes and distinct rules, each task inherits meta and ports, and mounts. */
function checkPlacingWork(job: Job, counted: readonly CountedGroup[], nodes: number): void {
  const budget = new Budget('placing the job')
  const rulesOf = ({ Constraints }: Job | TaskGroup): number => Constraints?.filter(comparesAllocations).length ?? 0
  const [jobRules, jobMeta] = [rulesOf(job), Object.keys(job.Meta ?? {}).length]
  for (const { group, count } of counted) {
    const checks = 1 + jobRules + rulesOf(group) + volumesOf(group).length
    const inherited = jobMeta + Object.keys(group.Meta ?? {}).length + portsOf(group.Networks).length
    const mounts = group.Tasks.reduce((sum, { VolumeMounts }) => sum + (VolumeMounts?.length ?? 0), 0)
    const spreads = (job.Spreads?.length ?? 0) + (group.Spreads?.length ?? 0)
    budget.spend(count * mounts * STEPS.light + (count * nodes * spreads) / STEPS.light)
    budget.spend(((nodes + count) * checks + (1 + group.Tasks.length) * inherited) * STEPS.light)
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
