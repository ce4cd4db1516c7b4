import type { JobWrite } from '../../cluster/jobs/jobs.ts'
import { isParameterized } from '../../domain/jobs/children.ts'
import type { Job } from '../../domain/jobs/job.ts'
import type { JobSummary } from '../../domain/jobs/summary.ts'
import type { Problem } from '../../domain/jobs/validate/problem.ts'
import { multiError } from '../../lang/go-text.ts'
import {
  anything,
  bool,
  counter,
  int,
  int64,
  list,
  map,
  nullable,
  optional,
  record,
  slice,
  string,
  struct,
  type Of,
  type StructOf,
} from '../../lang/shape/shape.ts'

const groupSummaryShape = struct('structs.TaskGroupSummary', {
  Complete: int,
  Failed: int,
  Lost: int,
  Queued: int,
  Running: int,
  Starting: int,
  Unknown: int,
})

export const jobSummaryShape = struct('structs.JobSummary', {
  Children: struct('structs.JobChildrenSummary', { Dead: int, Pending: int, Running: int }),
  CreateIndex: counter,
  JobID: string,
  ModifyIndex: counter,
  Namespace: string,
  Summary: record(groupSummaryShape),
})

export function jobSummaryReply(summary: JobSummary): Of<typeof jobSummaryShape> {
  const groups = summary.groups.map(({ group, complete, failed, lost, queued, running, pending, unknown }) => {
    const counts = {
      Complete: complete,
      Failed: failed,
      Lost: lost,
      Queued: queued,
      Running: running,
      Starting: pending,
      Unknown: unknown,
    }
    return [group, counts] as const
  })
  const { dead = 0, pending = 0, running = 0 } = summary.children ?? {}
  return {
    Children: { Dead: dead, Pending: pending, Running: running },
    CreateIndex: summary.createIndex,
    JobID: summary.jobId,
    ModifyIndex: summary.modifyIndex,
    Namespace: summary.namespace,
    Summary: Object.fromEntries(groups),
  }
}

export const jobStubShape = struct('structs.JobListStub', {
  CreateIndex: counter,
  Datacenters: list(string),
  ID: string,
  JobModifyIndex: counter,
  JobSummary: nullable(jobSummaryShape),
  Meta: optional(record(string), 'Only with meta=true'),
  ModifyIndex: counter,
  Multiregion: map(anything),
  Name: string,
  Namespace: string,
  NodePool: string,
  ParameterizedJob: bool,
  ParentID: string,
  Periodic: bool,
  Priority: int,
  Status: string,
  StatusDescription: string,
  Stop: bool,
  SubmitTime: int64,
  Type: string,
})

export function jobStub(job: Job, summary: JobSummary | undefined, withMeta: boolean): Of<typeof jobStubShape> {
  return {
    CreateIndex: job.CreateIndex,
    Datacenters: job.Datacenters,
    ID: job.ID,
    JobModifyIndex: job.JobModifyIndex,
    JobSummary: summary ? jobSummaryReply(summary) : null,
    ...(withMeta && job.Meta && { Meta: job.Meta }),
    ModifyIndex: job.ModifyIndex,
    Multiregion: job.Multiregion,
    Name: job.Name,
    Namespace: job.Namespace,
    NodePool: job.NodePool,
    ParameterizedJob: isParameterized(job),
    ParentID: job.ParentID,
    Periodic: job.Periodic !== null,
    Priority: job.Priority,
    Status: job.Status,
    StatusDescription: job.StatusDescription,
    Stop: job.Stop,
    SubmitTime: job.SubmitTime,
    Type: job.Type,
  }
}

/** The text that a job was made from, as the CLI sends it along. */
export const submissionShape = struct('api.JobSubmission', {
  Format: string,
  Source: string,
  VariableFlags: map(string),
  Variables: string,
})
export type Submission = Of<typeof submissionShape>

export const storedSubmissionShape = struct('structs.JobSubmission', {
  ...submissionShape.fields,
  JobID: string,
  JobModifyIndex: counter,
  Namespace: string,
  Version: counter,
})

export function submissionReply(submission: Submission, job: Job): Of<typeof storedSubmissionShape> {
  const { Format, Source, VariableFlags, Variables } = submission
  const { ID: JobID, JobModifyIndex, Namespace, Version } = job
  return { Format, JobID, JobModifyIndex, Namespace, Source, VariableFlags, Variables, Version }
}

const writeFields = {
  EvalCreateIndex: counter,
  EvalID: string,
  Index: counter,
  JobModifyIndex: counter,
  KnownLeader: bool,
  LastContact: int,
  NextToken: string,
}

export const registeredShape = struct('structs.JobRegisterResponse', { ...writeFields, Warnings: string })

export const stoppedShape = struct('structs.JobDeregisterResponse', {
  ...writeFields,
  VolumeEvalID: string,
  VolumeEvalIndex: counter,
})

export function registeredReply(write: JobWrite, Warnings: string): Of<typeof registeredShape> {
  return { ...writeReply(write), Warnings }
}

export function scaledReply(write: JobWrite): Of<typeof registeredShape> {
  return { ...registeredReply(write, ''), KnownLeader: true }
}

export function stoppedReply(write: JobWrite): Of<typeof stoppedShape> {
  return { ...writeReply(write), VolumeEvalID: '', VolumeEvalIndex: 0 }
}

function writeReply({ evalIndex, evalId, index, jobModifyIndex }: JobWrite): StructOf<typeof writeFields> {
  return {
    EvalCreateIndex: evalIndex,
    EvalID: evalId,
    Index: index,
    JobModifyIndex: jobModifyIndex,
    KnownLeader: false,
    LastContact: 0,
    NextToken: '',
  }
}

export const validationShape = struct('structs.JobValidateResponse', {
  DriverConfigValidated: bool,
  Error: string,
  ValidationErrors: slice(string),
  Warnings: string,
})

export function validationReply(problems: Problem[], Warnings: string): Of<typeof validationShape> {
  const texts = problems.map(({ text }) => text)
  if (texts.length === 0) return { DriverConfigValidated: true, Error: '', ValidationErrors: null, Warnings }
  return { DriverConfigValidated: true, Error: multiError(texts), ValidationErrors: texts, Warnings }
}
