// Which allocations of a service a drain may move now, by their group's `migrate` block.
import { isLive, type Allocation } from '../../domain/allocations/allocation.ts'
import { healthOf } from '../../domain/deployments/health.ts'
import type { TaskGroup } from '../../domain/jobs/job.ts'
import { groupBy } from '../../lang/collections.ts'
import type { Cluster } from '../cluster.ts'

/** Each round plans the whole group. A drain that takes no time reads about this many of its allocations in all. */
const READS_PER_GROUP = 50_000

/**
 * `onNode` are all that one job has on the draining node. A group may lack `max_parallel` of its count, and an
 * allocation on any node counts once it has had its verdict, even a bad one.
 */
export function nextToMigrate({ store, lag }: Cluster, onNode: [Allocation, ...Allocation[]]): Allocation[] {
  const [{ namespace, jobId }] = onNode
  const job = store.jobs.get(namespace, jobId)
  if (!job || job.Stop) return []
  const staying = groupBy(store.allocations.wantedOf(namespace, jobId).filter(isStaying), ({ group }) => group)
  const here = groupBy(onNode, ({ group }) => group)

  return job.TaskGroups.flatMap((group) => {
    const ofGroup = here.get(group.Name) ?? []
    const judged = staying.get(group.Name)?.filter((each) => healthOf(each) !== null).length ?? 0
    const room = judged - group.Count + (group.Migrate?.MaxParallel ?? 0)
    if (room <= 0) return []
    const isUnseen = lag === 0 && judged >= group.Count && movesAtOnce(group, ofGroup)
    return ofGroup.filter(isStaying).slice(0, isUnseen ? Math.max(room, group.Count ** 2 / READS_PER_GROUP) : room)
  })
}

function isStaying(allocation: Allocation): boolean {
  return isLive(allocation) && !allocation.transition.migrate
}

/** Whether one of them has moved already, and nothing makes the others take any time. */
function movesAtOnce(group: TaskGroup, allocations: readonly Allocation[]): boolean {
  if ([group, ...group.Tasks].some(({ ShutdownDelay }) => ShutdownDelay)) return false
  if (allocations.some(({ tasks }) => tasks.some(({ slowStop }) => slowStop))) return false
  return allocations.some(({ transition, nextId }) => transition.migrate && nextId)
}
