// A job as a scenario declares it.
import type { SubmittedJob } from '../../domain/jobs/job.ts'
import { anything, either, object, optional, record, string, type Of } from '../../lang/shape/shape.ts'
import { filled } from '../options.ts'

export const jobEntryShape = object({
  file: filled,
  variables: optional(either(record(anything), string), 'Values for its variables, or the path of a variable file'),
  namespace: optional(string, "Replaces the job's own"),
})
export type JobEntry = Of<typeof jobEntryShape>

export interface ScenarioJob {
  job: SubmittedJob
  submission: object
}
