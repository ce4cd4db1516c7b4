// What a node does with a new allocation: claim its volumes, have them published, and start its tasks.
import { isLive, type Allocation } from '../../domain/allocations/allocation.ts'
import { groupOf } from '../../domain/allocations/group.ts'
import type { Job, TaskGroup } from '../../domain/jobs/job.ts'
import { Refusal } from '../../domain/refusal.ts'
import type { Obstacle } from '../../domain/refusals/placement.ts'
import { groupBy, memoised } from '../../lang/collections.ts'
import { LIMITS } from '../../lang/limits.ts'
import type { Store } from '../../store/store.ts'
import { admit } from '../claims/admit.ts'
import { publish, type Publication } from '../claims/publish.ts'
import { releases, RETRY_DELAY_MS } from '../claims/release.ts'
import { noteStorageEvents } from '../claims/storage-events.ts'
import type { Cluster } from '../cluster.ts'
import { jobReader } from '../jobs/versions.ts'
import { setUpServices } from '../services/registrations.ts'
import { loopOfAllocation } from '../work/loops.ts'
import { runDue, schedule, scheduleAfter, sleep, subjectsOf, type Step } from '../work/queue.ts'
import { TOPICS, type Sleep } from '../work/waiters.ts'
import { describeAllocation } from './describe.ts'
import { sleepsForPredecessor } from './predecessor.ts'
import { reportTasks, type TaskReport } from './report.ts'
import { runTasks, withSetupFailure } from './tasks.ts'

interface Start {
  allocation: Allocation
  job: Job
  group: TaskGroup
  outcome: Publication
}

export const newStarts: Step = {
  run: (cluster, due) => startAll(cluster, cluster.store.allocations.among(subjectsOf(due))),

  describe: (store, id) => `start ${describeAllocation(store, id)}`,
  loopOf: (store, id) => loopOfAllocation('start', store, id),

  /**
   * On Nomad a job's new allocations claim before its old ones have let go, unless they replace one on another node.
   * Where both may share the volume, its modes in force thus outlast the update.
   */
  select({ store, clock }, due) {
    const released = store.claims.among(subjectsOf(store.work.due('release', clock.now())))
    if (released.length === 0) return due
    if (released.every(({ state }) => state !== 'released')) return []
    const nodesLeft = new Map(released.map(({ allocationId, nodeId }) => [allocationId, nodeId]))
    return due.filter(({ subject }) => {
      const { previousId = '', nodeId } = store.allocations.get(subject) ?? {}
      return (nodesLeft.get(previousId) ?? nodeId) === nodeId
    })
  },
}

/** For allocations whose volume was still attached elsewhere, or that have let another go first. */
export const retriedStarts: Step = {
  run: newStarts.run,
  describe: (store, id) => `try again to start ${describeAllocation(store, id)}`,
  loopOf: (store, id) => loopOfAllocation('retry', store, id),
}

/** Starts the allocations that found a volume taken, once they can have it. */
export const waitingStarts: Step = {
  run: (cluster, due) => startAll(cluster, inTheirTurn(cluster, cluster.store.allocations.among(subjectsOf(due)))),
  describe: retriedStarts.describe,
}

/**
 * On Nomad the pause between two tries grows, so the latest replacement asks again before those that have waited long.
 * With lag, all of them put it off while an allocation that wants the same volume is about to start.
 */
function inTheirTurn(cluster: Cluster, waiting: readonly Allocation[]): Allocation[] {
  const { allocations, work } = cluster.store
  const volumesOf = ({ namespace, volumeIds }: Allocation): string[] => volumeIds.map((id) => `${namespace}.${id}`)
  const starting = cluster.lag > 0 ? allocations.among(subjectsOf(work.due('start', Number.MAX_VALUE))) : []
  const spokenFor = new Set(starting.flatMap(volumesOf))
  const turns = groupBy(waiting, (each) => volumesOf(each).some((volume) => spokenFor.has(volume)))
  for (const { id } of turns.get(true) ?? []) schedule(cluster, 'retry', id)
  return (turns.get(false) ?? []).toSorted((a, b) => rankOf(a) - rankOf(b))
}

function rankOf({ previousId, createIndex, index }: Allocation): number {
  return (createIndex + index / LIMITS.allocationsPerJob) * (previousId ? -1 : 1)
}

/** What an allocation that could not have its claims waits for. */
function sleepOf(store: Store, allocation: Allocation, { heldVolume }: Obstacle): Sleep {
  const { namespace, volumeIds } = allocation
  const rank = rankOf(allocation)
  if (heldVolume)
    return {
      rank,
      waitlist: `${namespace}.${heldVolume.id} ${heldVolume.mode}`,
      topics: [TOPICS.volume(namespace, heldVolume.id)],
    }
  const plugins = volumeIds.flatMap((id) => store.volumes.get(namespace, id)?.pluginId ?? [])
  return { rank, topics: [...plugins.map(TOPICS.plugin), ...volumeIds.map((id) => TOPICS.volume(namespace, id))] }
}

/** Publishes the volumes of each of these allocations that can have its claims, and then starts its tasks. */
function startAll(cluster: Cluster, candidates: readonly Allocation[]): void {
  const { store } = cluster
  const readJob = jobReader(store)
  const admitted = store.ledger.write('CSIVolumeClaim', () =>
    candidates.filter(isLive).flatMap((allocation) => {
      if (sleepsForPredecessor(cluster, 'start', allocation)) return []
      const job = readJob(allocation)
      const admission = setUpServices(cluster, allocation, job) ?? admit(cluster, allocation, job)
      if (admission === 'admitted' || admission instanceof Refusal) {
        return [{ allocation, job, group: groupOf(job, allocation), admission }]
      }
      sleep(cluster, 'wait', allocation.id, sleepOf(store, allocation, admission))
      return []
    }),
  )
  if (admitted.length === 0) return
  // The allocations that these replace are unmounted first, since calls on one volume keep their order.
  runDue(cluster, 'release', releases)
  for (const { allocation, job, group, admission } of admitted) {
    const run = async (): Promise<Start> => {
      const outcome = admission instanceof Refusal ? admission : await publish(cluster, allocation, group)
      return { allocation, job, group, outcome }
    }
    cluster.spawn({ takes: [{ kind: 'start', subject: allocation.id }], run, report })
  }
}

function report(cluster: Cluster, starts: Start[]): void {
  cluster.store.ledger.write('AllocationUpdated', () => saveOutcomes(cluster, starts))

  const mounted = starts.filter(({ outcome }) => outcome === 'published')
  const volumes = mounted.flatMap(({ allocation: { nodeId, volumeIds } }) =>
    volumeIds.map((volumeId) => ({ nodeId, volumeId })),
  )
  noteStorageEvents(cluster, 'Mount volume', volumes)
}

function saveOutcomes(cluster: Cluster, starts: readonly Start[]): void {
  const { store, clock } = cluster
  const nodeOf = memoised((id: string) => store.nodes.get(id))
  const reports: TaskReport[] = []

  for (const { allocation, job, group, outcome } of starts) {
    // The allocation may have been stopped, purged or lost while the plugin was busy.
    const before = store.allocations.get(allocation.id)
    const node = nodeOf(allocation.nodeId)
    if (!before || !isLive(before) || !node) continue

    if (outcome === 'retry') {
      scheduleAfter(cluster, 'retry', before.id, RETRY_DELAY_MS)
      continue
    }
    const after =
      outcome instanceof Refusal
        ? withSetupFailure(before, group, outcome, clock.now())
        : runTasks(cluster, before, job, node)
    reports.push({ before, after, group })
  }
  reportTasks(cluster, reports)
}
