// Nomad's background work, done in the foreground.
//
// The store is the only work queue. Each step takes its work in a synchronous write before it awaits anything, so
// requests that settle side by side never share work, and a slow CSI call holds up only the request that caused it.
import type { Store } from '../store/store.ts'
import { startAllocations, startBeforeRelease } from './allocations/start.ts'
import { endStoppedAllocations } from './allocations/stop.ts'
import { queueRelease, unpublishReleased } from './claims/release.ts'
import type { Cluster } from './cluster.ts'
import { advanceDrains } from './nodes/drain-progress.ts'
import { evaluateNext, retryBlocked } from './scheduler/evaluate.ts'
import type { WorkloadState } from './state.ts'

/** Does whatever Nomad would now do in the background. Call it holding no volume lock. */
export async function settle(cluster: Cluster): Promise<void> {
  cluster.workloads.home ??= cluster
  for (let step = nextStep(cluster); step; step = nextStep(cluster)) {
    if (step !== true) await step
  }
  setAlarm(cluster.workloads.home)
}

/** Picks up the work and the alarms of a store that was just opened or restored. */
export async function resume(cluster: Cluster): Promise<void> {
  const { store } = cluster
  store.ledger.atomically(() => store.allocations.restartInterrupted())
  queueRelease(cluster, store.claims.inState('unpublishing'))
  await settle(cluster)
}

/** A volume that comes free goes to those that have waited longest. */
function nextStep(cluster: Cluster): Promise<void> | boolean | undefined {
  endStoppedAllocations(cluster)
  return (
    startBeforeRelease(cluster) ||
    unpublishReleased(cluster) ||
    onceThereIsRoom(cluster, 'waiting', () => startAllocations(cluster, 'wait')) ||
    startAllocations(cluster, 'start') ||
    evaluateNext(cluster) ||
    onceThereIsRoom(cluster, 'blocked', () => retryBlocked(cluster)) ||
    advanceDrains(cluster)
  )
}

/** Skips an attempt that failed last time, until something changes that could let it succeed. */
function onceThereIsRoom<T>(cluster: Cluster, what: keyof WorkloadState['triedAt'], attempt: () => T): T | undefined {
  const { ledger } = cluster.store
  const { triedAt } = cluster.workloads
  const lastChange = Math.max(...(['volume', 'plugin', 'node', 'allocation'] as const).map((k) => ledger.indexOf(k)))
  if (lastChange === triedAt[what]) return undefined
  const progress = attempt()
  if (!progress) triedAt[what] = lastChange
  return progress
}

function setAlarm(cluster: Cluster): void {
  const { store, clock, workloads } = cluster
  workloads.cancelAlarm?.()
  const at = nextDueTime(store)
  workloads.cancelAlarm = at === Infinity ? undefined : clock.alarm(at, () => retryDue(cluster))
}

function nextDueTime(store: Store): number {
  const times = [
    store.evaluations.nextWaitUntil(),
    store.allocations.nextRetryAt(),
    store.claims.nextRetryAt(),
    // A node that is giving volumes back has a request at work on its drain already.
    ...store.nodes.draining().map(({ id, drain }) => (store.claims.anyLeaving(id) ? undefined : drain?.forceAt)),
  ]
  return Math.min(...times.map((time) => time ?? Infinity))
}

function retryDue(cluster: Cluster): Promise<void> {
  const { store, clock } = cluster
  const now = clock.now()
  store.ledger.atomically(() => store.allocations.restartDue(now))
  const dueClaims = store.claims.inState('stuck').filter(({ retryAt = now }) => retryAt <= now)
  queueRelease(cluster, dueClaims)
  return settle(cluster)
}
