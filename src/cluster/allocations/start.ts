// What a node does with a new allocation: claim its volumes, have them published, and start its tasks.
import { isLive, type Allocation } from '../../domain/allocations/allocation.ts'
import { groupOf } from '../../domain/allocations/group.ts'
import type { Job, TaskGroup } from '../../domain/jobs/job.ts'
import { Refusal } from '../../domain/refusal.ts'
import { groupBy, memoised } from '../../lang/collections.ts'
import { admit } from '../claims/admit.ts'
import { publish, type Publication } from '../claims/publish.ts'
import { releases, RETRY_DELAY_MS } from '../claims/release.ts'
import { noteStorageEvents } from '../claims/storage-events.ts'
import { afterLag, earliest, lagFromNow, type Cluster, type Step } from '../cluster.ts'
import { jobReader } from '../jobs/versions.ts'
import { TOPICS } from '../waiters.ts'
import { reportTasks, type TaskReport } from './report.ts'
import { runTasks, withSetupFailure } from './tasks.ts'

interface Start {
  allocation: Allocation
  job: Job
  group: TaskGroup
  outcome: Publication
}

/**
 * On Nomad a job's new allocations claim before its old ones have let go, unless they replace one on another node.
 * Where both may share the volume, its modes in force thus outlast the update.
 */
export const earlyStarts: Step = {
  run(cluster) {
    const { claims, allocations } = cluster.store
    const due = allocations.due('start', cluster.clock.now())
    if (due.length === 0) return false
    const nodesLeft = new Map(claims.inState('released').map(({ allocationId, nodeId }) => [allocationId, nodeId]))
    if (nodesLeft.size === 0) return false
    const isEarly = ({ previousId, nodeId }: Allocation): boolean => (nodesLeft.get(previousId) ?? nodeId) === nodeId
    return startAll(cluster, due.filter(isEarly))
  },
}

/** Starts the allocations that found a volume taken, once they can have it. */
export const waitingStarts: Step = {
  run(cluster) {
    const { allocations } = cluster.store
    const woken = cluster.waiters.allocations.takeWoken()
    if (woken.length === 0) return false
    const waiting = woken === 'all' ? allocations.withDuty('wait') : allocations.withDutyAmong('wait', woken)
    return startAll(cluster, inTheirTurn(cluster, waiting))
  },
}

/**
 * On Nomad the pause between two tries grows, so the latest replacement asks again before those that have waited long.
 * With lag, all of them put it off while an allocation that wants the same volume is about to start.
 */
function inTheirTurn(cluster: Cluster, waiting: readonly Allocation[]): Allocation[] {
  const { allocations, ledger } = cluster.store
  if (waiting.length === 0) return []
  const volumesOf = ({ namespace, volumeIds }: Allocation): string[] => volumeIds.map((id) => `${namespace}.${id}`)
  const spokenFor = new Set(cluster.lag > 0 ? allocations.withDuty('start').flatMap(volumesOf) : [])
  const turns = groupBy(waiting, (allocation) => {
    if (volumesOf(allocation).some((volume) => spokenFor.has(volume))) return 'later'
    return allocation.previousId ? 'first' : 'second'
  })
  for (const { id } of turns.get('later') ?? [])
    ledger.atomically(() => allocations.setDuty(id, 'retry', afterLag(cluster)))
  return [...(turns.get('first') ?? []).toReversed(), ...(turns.get('second') ?? [])]
}

/** Starts new allocations, and those whose retry is due. */
export const newStarts: Step = {
  run: (cluster) =>
    START_DUTIES.some((duty) => startAll(cluster, cluster.store.allocations.due(duty, cluster.clock.now()))),

  nextDueTime: (store) => earliest(START_DUTIES.map((duty) => store.allocations.nextDueTime(duty))),

  recover(cluster, isInFlight) {
    const { allocations, ledger } = cluster.store
    for (const { id } of allocations.withDuty('starting')) {
      if (!isInFlight(id)) ledger.atomically(() => allocations.setDuty(id, 'start'))
    }
    allocations.bringForward('retry', Math.floor(cluster.clock.now()) + RETRY_DELAY_MS)
    allocations.bringForward('start', lagFromNow(cluster))
  },
}

const START_DUTIES = ['start', 'retry'] as const

/** Starts a task for each of these allocations that can have its claims. Says whether any could. */
function startAll(cluster: Cluster, candidates: readonly Allocation[]): boolean {
  const { store } = cluster
  if (candidates.length === 0) return false
  const readJob = jobReader(store)
  const admitted = store.ledger.write('CSIVolumeClaim', () =>
    candidates.flatMap((allocation) => {
      const job = readJob(allocation)
      const admission = admit(cluster, allocation, job)
      store.allocations.setDuty(allocation.id, admission === 'wait' ? 'wait' : 'starting')
      if (admission !== 'wait') return [{ allocation, job, group: groupOf(job, allocation), admission }]
      const volumes = allocation.volumeIds.map((id) => TOPICS.volume(allocation.namespace, id))
      cluster.waiters.allocations.sleep(allocation.id, [TOPICS.plugins, ...volumes])
      return []
    }),
  )
  if (admitted.length === 0) return false
  // The allocations that these replace are unmounted first, since calls on one volume keep their order.
  releases.run(cluster)
  for (const { allocation, job, group, admission } of admitted) {
    const run = async (): Promise<Start> => {
      const outcome = admission instanceof Refusal ? admission : await publish(cluster, allocation, group)
      return { allocation, job, group, outcome }
    }
    cluster.spawn({ rows: [allocation.id], run, report })
  }
  return true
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
        : runTasks(cluster, before, job, node)
    reports.push({ before, after, group })
  }
  reportTasks(cluster, reports)
}
