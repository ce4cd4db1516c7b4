import { jobShape, type Job } from '../../domain/jobs/job.ts'
import { redactJob } from '../../domain/jobs/redact.ts'
import { anything, int64, list, slice, string, struct, type Of } from '../../lang/shape/shape.ts'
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

export function jobVersionsReply(versions: Job[], diffs?: { base?: Job }): JobVersions {
  const index = versions.reduce((latest, { ModifyIndex }) => Math.max(latest, ModifyIndex), 0)
  return {
    Diffs: diffs ? versionDiffs(versions, diffs.base) : null,
    ...queryMeta({ index }),
    Versions: versions.map(redactJob),
  }
}

export const tagShape = struct('structs.JobTagResponse', {
  ...queryMetaFields,
  Description: string,
  Name: string,
  TaggedTime: int64,
})

export function tagReply({ VersionTag, ModifyIndex: Index }: Job): Of<typeof tagShape> {
  const { Description = '', Name = '', TaggedTime = 0 } = VersionTag ?? {}
  return { Description, Index, KnownLeader: false, LastContact: 0, Name, NextToken: '', TaggedTime }
}
