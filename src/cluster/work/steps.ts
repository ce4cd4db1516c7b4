// What Nomad does in the background.
import type { Work, WorkKind } from '../../domain/work.ts'
import type { Store } from '../../store/store.ts'
import { taskTimers } from '../allocations/exits.ts'
import { newStarts, retriedStarts, waitingStarts } from '../allocations/start.ts'
import { stops } from '../allocations/stop.ts'
import { releases } from '../claims/release.ts'
import { unmountRetries } from '../claims/unmount.ts'
import type { Cluster } from '../cluster.ts'
import { verdicts } from '../deployments/verdicts.ts'
import { deploymentReviews } from '../deployments/watcher.ts'
import { launches } from '../jobs/periodic.ts'
import { drains } from '../nodes/drain-progress.ts'
import { heartbeatTimeouts } from '../nodes/heartbeats.ts'
import { nodeReports } from '../nodes/reports.ts'
import { probes } from '../plugins/probe.ts'
import { readySnapshots } from '../plugins/ready-snapshots.ts'
import { blockedEvaluations, pendingEvaluations } from '../scheduler/evaluate.ts'
import { lockExpiries } from '../variables/expiry.ts'
import { serviceUpdates } from '../services/registrations.ts'
import { afterLag, runDue, type Step } from './queue.ts'

/**
 * The first that has work does it, and then the search starts again. So this order decides who gets a volume next: an
 * allocation that has yet to ask for it, then a job that was blocked, and last those that have asked in vain. On Nomad
 * these pause before they ask again.
 */
export const STEPS: Record<WorkKind, Step> = {
  services: serviceUpdates,
  stop: stops,
  'task timer': taskTimers,
  probe: probes,
  'node report': nodeReports,
  unmount: unmountRetries,
  start: newStarts,
  release: releases,
  retry: retriedStarts,
  'blocked evaluation': blockedEvaluations,
  evaluation: pendingEvaluations,
  wait: waitingStarts,
  verdict: verdicts,
  deployment: deploymentReviews,
  heartbeat: heartbeatTimeouts,
  drain: drains,
  launch: launches,
  snapshot: readySnapshots,
  lock: lockExpiries,
}

const KINDS = Object.keys(STEPS) as WorkKind[]

/** Runs the first step that has work due. Gives the number of pieces that it did. */
export function takeStep(cluster: Cluster): number {
  wakeSleepers(cluster)
  for (const kind of KINDS) {
    const pieces = runDue(cluster, kind, STEPS[kind])
    if (pieces > 0) return pieces
  }
  return 0
}

/** Infinity if no work waits for the clock. */
export function nextDueTime({ work }: Store): number {
  return KINDS.reduce((first, kind) => Math.min(first, work.nextDueTime(kind)), Infinity)
}

/** The work that is due by then, earliest first; of each kind, no more than `limit`. */
export function workDueBy({ work }: Store, time: number, limit?: number): Work[] {
  return KINDS.flatMap((kind) => work.due(kind, time, limit)).sort((a, b) => (a.dueAt ?? 0) - (b.dueAt ?? 0))
}

/** After a start, a restore or a failed commit, and when the clock is set back or the lag lowered. */
export function recoverWork(cluster: Cluster, isInFlight: (work: Work) => boolean): void {
  const { store, clock, waiters, worldLag } = cluster
  store.work.recoverTaken(isInFlight)
  waiters.wakeAll()
  for (const kind of KINDS) {
    const { followClock } = STEPS[kind]
    if (followClock) followClock(cluster, store.work.ofKind(kind))
    else store.work.bringForward(kind, Math.floor(clock.now()), worldLag)
  }
}

function wakeSleepers(cluster: Cluster): void {
  const { store, clock, waiters, worldLag } = cluster
  const woken = waiters.takeWoken()
  if (woken === 'all') {
    // Nothing says which of them were about to be tried, so all are, without hurrying any.
    const lagged = afterLag({ clock, lag: worldLag })
    for (const kind of store.work.kindsAsleep()) store.work.wake(kind, STEPS[kind].wakesAfterLag ? lagged : 0)
    return
  }
  for (const { kind, subject, isNext } of woken) {
    store.work.wake(kind, STEPS[kind].wakesAfterLag && !isNext ? afterLag(cluster) : 0, subject)
  }
}
