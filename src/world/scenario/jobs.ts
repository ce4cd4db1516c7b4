// A scenario's jobs.
import type { Cluster } from '../../cluster/cluster.ts'
import { checkJobLimits } from '../../cluster/jobs/limits.ts'
import { homeOf } from '../../cluster/jobs/home.ts'
import { submitJob } from '../../cluster/jobs/submit.ts'
import { DEFAULT_NAMESPACE } from '../../domain/acl/records.ts'
import { requireScalable, requireValidJob } from '../../domain/jobs/admit.ts'
import { canonicalJob } from '../../domain/jobs/canonical.ts'
import type { Scenario } from './load.ts'
import { step } from './steps.ts'

/** Those that run a plugin come before the volumes, which need it, and the others after them. */
export async function addJobs(cluster: Cluster, scenario: Scenario, which: 'plugins' | 'others'): Promise<void> {
  for (const [at, { job: sent, submission }] of (scenario.jobs ?? []).entries()) {
    const runsPlugin = sent.TaskGroups?.some(({ Tasks }) => Tasks?.some((task) => task.CSIPluginConfig)) ?? false
    if (runsPlugin !== (which === 'plugins')) continue
    await step(cluster, scenario, ['jobs', at], () => {
      const job = canonicalJob(sent, { namespace: sent.Namespace || DEFAULT_NAMESPACE, region: cluster.region })
      requireScalable(sent)
      checkJobLimits(cluster.store, job)
      requireValidJob(job, homeOf(cluster.store, job))
      submitJob(cluster, job, { preserveCounts: false, submission })
    })
  }
}
