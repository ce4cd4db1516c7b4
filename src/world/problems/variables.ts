// Tasks that run here, and that Nomad would hold for a variable that their template reads.
import { missingVariables } from '../../cluster/variables/missing.ts'
import { isLaunchable, isTemplate } from '../../domain/jobs/children.ts'
import type { Job } from '../../domain/jobs/job.ts'
import { missingInTemplate } from '../../domain/refusals/variables.ts'
import { pathFault } from '../../domain/variables/checks.ts'
import type { TemplateRead } from '../../domain/variables/templates.ts'
import type { Store } from '../../store/store.ts'
import type { Stubs } from '../stubs.ts'
import type { World } from '../world.ts'
import { findingOfJob, type Finding } from './finding.ts'

export function missingVariableFindings({ cluster: { store }, stubs }: World): Finding[] {
  const jobs = store.overview.jobsThatMention('nomadVar').flatMap((key) => store.jobs.get(...key) ?? [])
  return jobs.flatMap((job) =>
    missingVariables(store, job)
      .filter((read) => isHeld(store, job, read) && !isStubbed(stubs, read))
      .map((read) => {
        const { namespace, path, group, task } = read
        const { reason, remedy } = missingInTemplate(read, pathFault(path))
        const id = `${job.Namespace} ${job.ID} ${path}@${namespace}`
        const advice = { remedy, about: { task, field: 'template' } }
        return findingOfJob(
          job,
          { kind: 'missing variable', id, name: job.ID, reason, group },
          advice,
          `${path}@${namespace}`,
        )
      }),
  )
}

/**
 * A task that once had its variable runs on without it. Whoever dispatches a job may write the variable first, but
 * nobody comes before a periodic launch.
 */
function isHeld({ allocations, variables }: Store, job: Job, read: TemplateRead): boolean {
  if (isTemplate(job)) return isLaunchable(job)
  const deletedAt = variables.deletedAt(read)
  return allocations
    .ofJob(job.Namespace, job.ID)
    .some(
      ({ group, jobVersion, desiredStatus, createIndex }) =>
        group === read.group && jobVersion === job.Version && desiredStatus === 'run' && createIndex > deletedAt,
    )
}

/** A test that stubs a variable means it to exist. */
function isStubbed(stubs: Stubs, { path }: TemplateRead): boolean {
  const stub = stubs.find('GET', `/v1/var/${path}`)
  return stub !== undefined && (stub.status ?? 200) < 300
}
