// Whether a job is small enough to emulate. A short job can ask for much, since its allocations multiply its parts.
import { Budget } from '../../lang/budget.ts'
import { LIMITS } from '../../lang/limits.ts'
import type { NodeIdentity } from '../nodes/node.ts'
import { jobTooLarge } from '../refusals/jobs.ts'
import { inScopeOf, requireReadablePatterns, unmetConstraints } from './constraints.ts'
import { comparesAllocations } from './distinct.ts'
import { runsOnEveryNode, type Job, type TaskGroup } from './job.ts'

const volumesOf = ({ Volumes }: TaskGroup) => Object.values(Volumes ?? {})

/** What one allocation of a group adds to each total. */
const TOTALS: { what: string; limit: number; of(group: TaskGroup, job: Job): number }[] = [
  { what: 'allocations', limit: LIMITS.allocationsPerJob, of: () => 1 },
  { what: 'tasks over all its allocations', limit: LIMITS.tasksPerJob, of: ({ Tasks }) => Tasks.length },
  { what: 'volumes over all its allocations', limit: LIMITS.volumesPerJob, of: (group) => volumesOf(group).length },
  { what: 'bytes of names over all its allocations', limit: LIMITS.nameBytesPerJob, of: nameBytes },
]

const STEPS_PER_NODE = 2

/** `nodes` are those that take allocations. */
export function requireAffordable(job: Job, nodes: readonly NodeIdentity[]): void {
  const groups = job.TaskGroups
  if (groups.length > LIMITS.groupsPerJob) throw jobTooLarge(groups.length, 'groups', LIMITS.groupsPerJob)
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

  const budget = new Budget('placing the job')
  const rulesOf = ({ Constraints }: Job | TaskGroup): number => Constraints?.filter(comparesAllocations).length ?? 0
  const jobRules = rulesOf(job)
  for (const { group, count } of counted) {
    budget.spend((inScope.length + count) * (1 + jobRules + rulesOf(group) + volumesOf(group).length) * STEPS_PER_NODE)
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
  return names.reduce((sum, name) => sum + name.length, 0)
}
