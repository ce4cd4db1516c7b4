import { volumeIdOf } from '../../domain/claims/claim.ts'
import type { Job } from '../../domain/jobs/job.ts'
import { csiVolumes } from '../../domain/jobs/plugins.ts'
import { requireAffordable } from '../../domain/jobs/size.ts'
import type { Store } from '../../store/store.ts'
import { payForVolumes, USES_PER_CLAIM } from '../volumes/cost.ts'

/** Refuses a version whose allocations would be too much, with the nodes and the volumes that there are now. */
export function checkJobLimits(store: Store, job: Job): void {
  const claimed = requireAffordable(job, store.nodes.open()).flatMap(({ group, count }) =>
    csiVolumes(group).flatMap((request) => Array.from({ length: count }, (_, index) => volumeIdOf(request, index))),
  )
  const uses = claimed.map((id) => ({ namespace: job.Namespace, id }))
  payForVolumes(store, uses, USES_PER_CLAIM)
}
