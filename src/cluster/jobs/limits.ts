import { unmetConstraints } from '../../domain/jobs/constraints.ts'
import type { Job } from '../../domain/jobs/job.ts'
import { checkJobSize, volumeUsesOf } from '../../domain/jobs/size.ts'
import { ownMeta } from '../../domain/nodes/meta.ts'
import type { Node } from '../../domain/nodes/node.ts'
import { roughSize } from '../../lang/json/size.ts'
import { LIMITS } from '../../lang/limits.ts'
import type { Store } from '../../store/store.ts'
import { checkVolumeUses } from '../volumes/limits.ts'

/** Refuses a version whose allocations would be too much, with the nodes and the volumes that there are now. */
export function checkJobLimits(store: Store, job: Job): void {
  const nodes = store.nodes.open()
  checkJobSize(job, nodes)
  checkVolumeUses(store, volumeUsesOf(job, nodes))
}

/** Refuses a node that says so much of itself that checking an earlier job's constraints on it would take too long. */
export function checkNodeLimits(store: Store, node: Node): void {
  const reported = { ...node, traits: { ...node.traits, meta: ownMeta(node) } }
  if (roughSize(reported.traits) <= LIMITS.textLength) return
  for (const job of store.jobs.unfinished()) {
    const unmet = unmetConstraints(job)
    for (const group of job.TaskGroups) unmet(group, reported)
  }
}
