import type { Allocation } from '../../domain/allocations/allocation.ts'
import { groupOf } from '../../domain/allocations/group.ts'
import { withVerdict } from '../../domain/deployments/health.ts'
import type { Work } from '../../domain/work.ts'
import { describeAllocation } from '../allocations/describe.ts'
import type { Cluster } from '../cluster.ts'
import { saveAllocations } from '../jobs/progress.ts'
import { jobReader } from '../jobs/versions.ts'
import { subjectsOf, type Step } from '../work/queue.ts'

/** Judges the allocations that have been up for `min_healthy_time`, or have reached their `healthy_deadline`. */
export const verdicts: Step = {
  run(cluster, work) {
    const { store, clock } = cluster
    const now = clock.now()
    const due = store.allocations.among(subjectsOf(work))
    const readJob = jobReader(store)
    store.ledger.write('AllocationUpdated', (index) => {
      const judged = (allocation: Allocation): Allocation => {
        const group = groupOf(readJob(allocation), allocation)
        return withVerdict(allocation, allocation.healthWatch?.healthy === true, group, { now, index })
      }
      saveAllocations(
        cluster,
        due.map((before) => ({ before, after: judged(before) })),
      )
    })
  },

  describe: (store, id) => `judge the health of ${describeAllocation(store, id)}`,
  followClock: restartWatchesFromTheFuture,
}

function restartWatchesFromTheFuture(cluster: Cluster, all: Work[]): void {
  const { store, clock } = cluster
  const watched = store.allocations.among(subjectsOf(all))
  const ahead = watched.filter(({ healthWatch }) => healthWatch && healthWatch.since > clock.now())
  if (ahead.length === 0) return
  const changes = ahead.map((before) => ({ before, after: { ...before, healthWatch: undefined } }))
  store.ledger.write('AllocationUpdated', () => saveAllocations(cluster, changes))
}
