import type { DryRun } from '../../cluster/jobs/submit.ts'
import type { GroupUpdates } from '../../domain/evaluations/evaluation.ts'
import { jobWarnings } from '../../domain/jobs/validate/warnings.ts'
import {
  anything,
  described,
  int,
  map,
  nullable,
  optional,
  slice,
  string,
  struct,
  time,
  type Of,
} from '../../lang/shape/shape.ts'
import { formatTimeIn, loadTimeZone } from '../../lang/time-zone.ts'
import { metricsShape } from '../allocations/placement-metrics.ts'
import {
  annotationsShape,
  evaluationReply,
  evaluationShape,
  failedAllocations,
  planAnnotations,
} from '../evaluations/evaluation.ts'
import { jobDiff } from './job-diff.ts'

const unstoredEvaluationShape = struct('structs.Evaluation', {
  ...evaluationShape.fields,
  CreateIndex: optional(int),
  ModifyIndex: optional(int),
})

export const planShape = struct('structs.JobPlanResponse', {
  Annotations: annotationsShape,
  CreatedEvals: described(slice(unstoredEvaluationShape), 'The blocked evaluation that the job would leave'),
  Diff: described(map(anything), 'Only if the request has `Diff` set'),
  FailedTGAllocs: map(metricsShape),
  Index: int,
  JobModifyIndex: int,
  NextPeriodicLaunch: nullable(time),
  Warnings: string,
})

type PlanReply = Omit<Of<typeof planShape>, 'Diff'> & { Diff: object | null }

export function planReply(
  { previous, job, outcomes, blocked, nextLaunch }: DryRun,
  { withDiff }: { withDiff: boolean },
): PlanReply {
  const updates = new Map(
    outcomes.map((outcome) => [outcome.group, outcome.updates && updatesInWords(outcome.updates)]),
  )
  const index = previous?.JobModifyIndex ?? 0
  return {
    Annotations: planAnnotations(outcomes),
    CreatedEvals: blocked ? [{ ...evaluationReply(blocked), CreateIndex: undefined, ModifyIndex: undefined }] : null,
    Diff: withDiff ? jobDiff(previous, job, (group) => updates.get(group) ?? null) : null,
    FailedTGAllocs: failedAllocations(outcomes) ?? null,
    Index: index,
    JobModifyIndex: index,
    NextPeriodicLaunch:
      job.Periodic && nextLaunch ? formatTimeIn(loadTimeZone(job.Periodic.TimeZone), nextLaunch) : null,
    Warnings: jobWarnings(job),
  }
}

function updatesInWords({
  canary,
  place,
  destructive,
  stop,
  ignore,
  inPlace,
  migrate,
}: GroupUpdates): Record<string, number> {
  const counts = {
    canary,
    create: place,
    'create/destroy update': destructive,
    destroy: stop,
    ignore,
    'in-place update': inPlace,
    migrate,
  }
  return Object.fromEntries(Object.entries(counts).filter(([, count]) => count > 0))
}
