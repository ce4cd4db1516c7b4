import { jobShape, type Job } from '../../domain/jobs/job.ts'
import { redactJob } from '../../domain/jobs/redact.ts'
import { anything, list, slice, struct } from '../../lang/shape/shape.ts'
import { queryMeta, queryMetaFields, type QueryMeta } from '../query-meta.ts'
import { versionDiffs } from './job-diff.ts'

export const jobVersionsShape = struct('structs.JobVersionsResponse', {
  ...queryMetaFields,
  Diffs: slice(anything),
  Versions: list(jobShape),
})

interface JobVersions extends QueryMeta {
  Diffs: object[] | null
  Versions: Job[]
}

export function jobVersionsReply(versions: Job[], index: number, withDiffs: boolean): JobVersions {
  return {
    Diffs: withDiffs ? versionDiffs(versions) : null,
    ...queryMeta({ index }),
    Versions: versions.map(redactJob),
  }
}
