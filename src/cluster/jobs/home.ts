import type { Job } from '../../domain/jobs/job.ts'
import type { JobHome } from '../../domain/jobs/validate/job.ts'
import type { Store } from '../../store/store.ts'

export function homeOf({ namespaces, nodePools }: Store, job: Job): JobHome {
  return { namespace: namespaces.get(job.Namespace), pool: nodePools.get(job.NodePool) }
}
