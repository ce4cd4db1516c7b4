// What Nomad does in the background.
import { taskTimers } from './allocations/exits.ts'
import { earlyStarts, newStarts, waitingStarts } from './allocations/start.ts'
import { stops } from './allocations/stop.ts'
import { releases } from './claims/release.ts'
import { unmountRetries } from './claims/unmount.ts'
import type { Step } from './cluster.ts'
import { verdicts } from './deployments/verdicts.ts'
import { deploymentReviews } from './deployments/watcher.ts'
import { launches } from './jobs/periodic.ts'
import { drains } from './nodes/drain-progress.ts'
import { nodeReports } from './nodes/reports.ts'
import { probes } from './plugins/probe.ts'
import { blockedEvaluations, pendingEvaluations } from './scheduler/evaluate.ts'

/**
 * The first that has work does it, and then the search starts again. So this order decides who gets a volume next: an
 * allocation that has yet to ask for it, then a job that was blocked, and last those that have asked in vain. On Nomad
 * these pause before they ask again.
 */
export const STEPS: readonly Step[] = [
  stops,
  taskTimers,
  probes,
  nodeReports,
  earlyStarts,
  releases,
  unmountRetries,
  newStarts,
  blockedEvaluations,
  pendingEvaluations,
  waitingStarts,
  verdicts,
  deploymentReviews,
  drains,
  launches,
]
