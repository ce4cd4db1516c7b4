import type { Job } from '../../domain/jobs/job.ts'
import { templateReadsOf, type TemplateRead } from '../../domain/variables/templates.ts'
import { groupBy } from '../../lang/collections.ts'
import type { Store } from '../../store/store.ts'

/** What the job's templates read, and does not exist: each variable once, with its first reader. */
export function missingVariables({ variables }: Store, job: Job): TemplateRead[] {
  const readers = groupBy(job.Stop ? [] : templateReadsOf(job), ({ namespace, path }) => `${path}@${namespace}`)
  return [...readers.values()].map(([first]) => first).filter((name) => !variables.get(name))
}
