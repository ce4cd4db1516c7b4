import { isDeepStrictEqual } from 'node:util'
import type { ScalingPolicy } from '../../domain/jobs/blocks/scaling.ts'
import type { Job } from '../../domain/jobs/job.ts'
import { scalingTarget, withPolicies } from '../../domain/jobs/scaling.ts'
import type { Cluster } from '../cluster.ts'

/**
 * Lists the policies of a job's next version in place of its last one's, and gives the job as it is to be stored. As on
 * Nomad, its copy of a policy gets indexes only if the policy changes. So the same job, sent again, is new once more.
 */
export function listPolicies({ store: { scalingPolicies, ledger }, ids }: Cluster, job: Job, previous?: Job): Job {
  const listed = previous ? scalingPolicies.ofJob(job.Namespace, job.ID) : []
  const unused = new Map(listed.map((policy) => [policy.Target.Group, policy]))
  const stored = withPolicies(job, (sent, group) => {
    const before = unused.get(group)
    unused.delete(group)
    const policy = { ...sent, ID: before?.ID ?? (sent.ID || ids.uuid()), Target: scalingTarget(job, group) }
    if (before && isDeepStrictEqual(settingsOf(before), settingsOf(policy))) return policy
    const changed = { ...policy, CreateIndex: before?.CreateIndex ?? ledger.index, ModifyIndex: ledger.index }
    scalingPolicies.put(changed)
    return changed
  })
  for (const policy of unused.values()) scalingPolicies.delete(policy)
  return stored
}

function settingsOf(policy: ScalingPolicy): ScalingPolicy {
  return { ...policy, CreateIndex: 0, ModifyIndex: 0 }
}
