// What a node does with a new allocation: claim its volumes, have them published, and start its tasks.
import { isLive, type Allocation } from '../../domain/allocations/allocation.ts'
import { rescheduleTime } from '../../domain/allocations/reschedule.ts'
import type { TaskGroup } from '../../domain/jobs/job.ts'
import type { PluginInstance } from '../../domain/plugins/plugin.ts'
import { Refusal } from '../../domain/refusal.ts'
import { memoised } from '../../lang/collections.ts'
import { admit } from '../claims/admit.ts'
import { publish, type Publication } from '../claims/publish.ts'
import { RETRY_DELAY_MS, unpublishReleased } from '../claims/release.ts'
import { noteStorageEvents } from '../claims/storage-events.ts'
import type { Cluster } from '../cluster.ts'
import { enqueue, jobsBehind } from '../evaluations/queue.ts'
import { saveAllocations, type AllocationChange } from '../jobs/progress.ts'
import { groupOf, jobReader } from '../jobs/versions.ts'
import { saveInstances } from '../plugins/instances.ts'
import { vacate } from './stop.ts'
import { runTasks, withSetupFailure } from './tasks.ts'

interface Start {
  allocation: Allocation
  group: TaskGroup
  /** Absent while its volumes are claimed but not yet published. */
  outcome?: Publication
}

/** Starts every allocation with this duty that can have its claims. Gives nothing when there is none. */
export function startAllocations(cluster: Cluster, duty: 'start' | 'wait'): Promise<void> | undefined {
  return startAll(cluster, cluster.store.allocations.withDuty(duty))
}

/**
 * On Nomad a job's new allocations claim before its old ones have let go, unless they replace one on another node.
 * Where both may share the volume, its modes in force thus outlast the update.
 */
export function startBeforeRelease(cluster: Cluster): Promise<void> | undefined {
  const { claims, allocations } = cluster.store
  const nodesLeft = new Map(claims.inState('released').map(({ allocationId, nodeId }) => [allocationId, nodeId]))
  if (nodesLeft.size === 0) return undefined
  const isEarly = ({ previousId, nodeId }: Allocation): boolean => (nodesLeft.get(previousId) ?? nodeId) === nodeId
  return startAll(cluster, allocations.withDuty('start').filter(isEarly))
}

function startAll(cluster: Cluster, candidates: readonly Allocation[]): Promise<void> | undefined {
  const { store } = cluster
  if (candidates.length === 0) return undefined
  const readJob = jobReader(store)
  const starts = store.ledger.write('CSIVolumeClaim', () =>
    candidates.flatMap((allocation): Start[] => {
      const job = readJob(allocation)
      const admission = admit(cluster, allocation, job)
      store.allocations.setDuty(allocation.id, admission === 'wait' ? 'wait' : 'starting')
      if (admission === 'wait') return []
      const outcome = admission instanceof Refusal ? admission : undefined
      return [{ allocation, group: groupOf(job, allocation), outcome }]
    }),
  )
  return starts.length > 0 ? publishAndRun(cluster, starts) : undefined
}

async function publishAndRun(cluster: Cluster, starts: Start[]): Promise<void> {
  // The allocations that these replace are unmounted first.
  await unpublishReleased(cluster)
  for (const start of starts) start.outcome ??= await publish(cluster, start.allocation, start.group)

  const instances = cluster.store.ledger.write('AllocationUpdated', () => report(cluster, starts))
  saveInstances(cluster, instances)
  const mounted = starts.filter(({ outcome }) => outcome === 'published')
  const volumes = mounted.flatMap(({ allocation: { nodeId, volumeIds } }) =>
    volumeIds.map((volumeId) => ({ nodeId, volumeId })),
  )
  noteStorageEvents(cluster, 'Mount volume', volumes)
}

/** Stores how each start went, and gives the plugins that the tasks have launched. */
function report(cluster: Cluster, starts: readonly Start[]): PluginInstance[] {
  const { store, clock } = cluster
  const nodeOf = memoised((id: string) => store.nodes.get(id))
  const changes: (AllocationChange & { group: TaskGroup })[] = []
  const instances: PluginInstance[] = []

  for (const { allocation, group, outcome } of starts) {
    // It may have been stopped, purged or lost while the plugin was busy.
    const before = store.allocations.get(allocation.id)
    const node = nodeOf(allocation.nodeId)
    if (!before || !isLive(before) || !node) continue

    if (outcome === 'retry') {
      store.allocations.setDuty(before.id, 'retry', Math.floor(clock.now()) + RETRY_DELAY_MS)
      continue
    }
    store.allocations.setDuty(before.id, null)
    const after =
      outcome instanceof Refusal
        ? withSetupFailure(before, group, outcome, clock.now())
        : runTasks(cluster, before, group, node, instances)
    changes.push({ before, after, group })
  }

  const failures = changes.filter(({ after }) => after.clientStatus === 'failed')
  const toReplace = failures.filter(({ after, group }) => rescheduleTime(after, group.ReschedulePolicy) !== undefined)
  const allocationsOf = (some: AllocationChange[]): Allocation[] => some.map(({ after }) => after)
  for (const job of jobsBehind(store, allocationsOf(toReplace))) enqueue(cluster, job, 'alloc-failure')
  saveAllocations(cluster, changes)
  vacate(cluster, allocationsOf(failures))
  return instances
}
