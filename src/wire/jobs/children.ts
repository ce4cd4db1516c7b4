import type { Evaluation } from '../../domain/evaluations/evaluation.ts'
import type { Dispatch } from '../../domain/jobs/children.ts'
import type { Job } from '../../domain/jobs/job.ts'
import { parseBase64 } from '../../lang/base64.ts'
import {
  converted,
  counter,
  described,
  either,
  goNamed,
  int,
  list,
  nullable,
  record,
  sizedInt,
  string,
  struct,
  type Of,
} from '../../lang/shape/shape.ts'
import { writeRequestFields } from '../addressing.ts'

/** Go takes bytes as base64, or as a list of numbers. */
const bytes = converted(goNamed('[]uint8', nullable(either(string, list(sizedInt(8, false))))), (sent) =>
  typeof sent === 'string' ? parseBase64(sent) : Buffer.from(sent ?? []),
)

export const dispatchRequestShape = struct('structs.JobDispatchRequest', {
  ...writeRequestFields,
  IdPrefixTemplate: described(string, "Goes into the child's ID"),
  JobID: string,
  Meta: record(string),
  Payload: described(bytes, 'In base64'),
  Priority: described(int, "Default: the job's"),
})

export function dispatchOf(request: Of<typeof dispatchRequestShape>): Dispatch {
  const { Meta, Payload, IdPrefixTemplate, Priority, IdempotencyToken } = request
  return {
    meta: Meta,
    payload: Payload,
    prefix: IdPrefixTemplate,
    priority: Priority,
    idempotencyToken: IdempotencyToken,
  }
}

export const dispatchedShape = struct('structs.JobDispatchResponse', {
  DispatchedJobID: string,
  EvalCreateIndex: counter,
  EvalID: string,
  Index: counter,
  JobCreateIndex: counter,
})

export function dispatchedReply(
  child: Job,
  evaluation: Evaluation | undefined,
  Index: number,
): Of<typeof dispatchedShape> {
  return { DispatchedJobID: child.ID, ...launchedReply(evaluation, Index), JobCreateIndex: child.CreateIndex }
}

export const launchedShape = struct('structs.PeriodicForceResponse', {
  EvalCreateIndex: counter,
  EvalID: string,
  Index: counter,
})

export function launchedReply(evaluation: Evaluation | undefined, Index: number): Of<typeof launchedShape> {
  return { EvalCreateIndex: evaluation?.createIndex ?? 0, EvalID: evaluation?.id ?? '', Index }
}
