import type { Evaluation, GroupOutcome, GroupUpdates } from '../../domain/evaluations/evaluation.ts'
import {
  anything,
  bool,
  counter,
  int,
  int64,
  list,
  nullable,
  optional,
  record,
  slice,
  string,
  struct,
  time,
  type Of,
} from '../../lang/shape/shape.ts'
import { formatTime, unixNanos } from '../../lang/time.ts'
import { metricsReply, metricsShape } from '../allocations/placement-metrics.ts'
import { queryMeta, queryMetaFields } from '../query-meta.ts'

const updatesShape = struct('structs.DesiredUpdates', {
  Canary: counter,
  DestructiveUpdate: counter,
  Disconnect: counter,
  Ignore: counter,
  InPlaceUpdate: counter,
  Migrate: counter,
  Place: counter,
  Preemptions: counter,
  Reconnect: counter,
  RescheduleLater: counter,
  RescheduleNow: counter,
  Stop: counter,
})

export const annotationsShape = struct('structs.PlanAnnotations', {
  DesiredTGUpdates: record(updatesShape),
  PreemptedAllocs: slice(anything),
})

const commonFields = {
  CreateIndex: counter,
  CreateTime: int64,
  ID: string,
  JobID: string,
  ModifyIndex: counter,
  ModifyTime: int64,
  Namespace: string,
  Priority: int,
  Status: string,
  TriggeredBy: string,
  Type: string,
}

const stubShape = struct('structs.EvaluationStub', {
  ...commonFields,
  BlockedEval: string,
  DeploymentID: string,
  NextEval: string,
  NodeID: string,
  PreviousEval: string,
  StatusDescription: string,
  WaitUntil: nullable(time),
})

/** An evaluation leaves out what is empty. */
export const evaluationShape = struct('structs.Evaluation', {
  ...commonFields,
  BlockedEval: optional(string),
  ClassEligibility: optional(record(bool)),
  DeploymentID: optional(string),
  EscapedComputedClass: optional(bool),
  FailedTGAllocs: optional(record(metricsShape)),
  JobModifyIndex: optional(counter),
  NextEval: optional(string),
  NodeID: optional(string),
  NodeModifyIndex: optional(counter),
  PlanAnnotations: optional(annotationsShape),
  PreviousEval: optional(string),
  QueuedAllocations: optional(record(int)),
  RelatedEvals: optional(list(stubShape)),
  SnapshotIndex: optional(counter),
  StatusDescription: optional(string),
  WaitUntil: optional(time),
})

/** What a filter sees. The fields that replies lack are always unset here. */
export const storedEvaluationShape = struct('structs.Evaluation', {
  ...evaluationShape.fields,
  AnnotatePlan: bool,
  LeaderACL: string,
  PlanAnnotations: nullable(annotationsShape),
  QuotaLimitReached: string,
  Wait: int64,
})

/** Every node is the same machine, and so of one class. */
export const COMPUTED_CLASS = 'v1:1'

export function evaluationReply(
  evaluation: Evaluation,
  related: readonly Evaluation[] = [],
): Of<typeof evaluationShape> {
  const { outcomes = [], escapesClass, waitUntil } = evaluation
  const hasRun = evaluation.status === 'complete' && evaluation.outcomes !== undefined
  return {
    BlockedEval: evaluation.blockedEval,
    ClassEligibility: escapesClass === false ? { [COMPUTED_CLASS]: true } : undefined,
    CreateIndex: evaluation.createIndex,
    CreateTime: unixNanos(evaluation.createTime),
    DeploymentID: evaluation.deploymentId,
    EscapedComputedClass: escapesClass || undefined,
    FailedTGAllocs: failedAllocations(outcomes),
    ID: evaluation.id,
    JobID: evaluation.jobId,
    JobModifyIndex: evaluation.jobModifyIndex,
    ModifyIndex: evaluation.modifyIndex,
    ModifyTime: unixNanos(evaluation.modifyTime),
    Namespace: evaluation.namespace,
    NodeID: evaluation.nodeId,
    NodeModifyIndex: evaluation.nodeModifyIndex,
    PlanAnnotations: hasRun ? planAnnotations(outcomes) : undefined,
    PreviousEval: evaluation.previousEval,
    Priority: evaluation.priority,
    QueuedAllocations: hasRun ? byGroup(outcomes, ({ queued }) => queued) : undefined,
    RelatedEvals: related.length > 0 ? related.map(evaluationStub) : undefined,
    SnapshotIndex: evaluation.snapshotIndex,
    Status: evaluation.status,
    StatusDescription: evaluation.statusDescription,
    TriggeredBy: evaluation.triggeredBy,
    Type: evaluation.type,
    WaitUntil: waitUntil === undefined ? undefined : formatTime(waitUntil),
  }
}

export function planAnnotations(outcomes: readonly GroupOutcome[]): Of<typeof annotationsShape> {
  return {
    DesiredTGUpdates: byGroup(outcomes, ({ updates }) => updates && updatesReply(updates)) ?? {},
    PreemptedAllocs: null,
  }
}

/** Nothing when every group was placed. */
export function failedAllocations(
  outcomes: readonly GroupOutcome[],
): Record<string, Of<typeof metricsShape>> | undefined {
  return byGroup(outcomes, ({ failure }) => failure && metricsReply(failure))
}

function byGroup<T>(
  outcomes: readonly GroupOutcome[],
  valueOf: (outcome: GroupOutcome) => T | undefined,
): Record<string, T> | undefined {
  const entries = outcomes.map((outcome) => [outcome.group, valueOf(outcome)] as const)
  const present = entries.filter((entry): entry is readonly [string, T] => entry[1] !== undefined)
  return present.length > 0 ? Object.fromEntries(present) : undefined
}

function updatesReply(updates: GroupUpdates): Of<typeof updatesShape> {
  return {
    Canary: updates.canary,
    DestructiveUpdate: updates.destructive,
    Disconnect: updates.disconnect,
    Ignore: updates.ignore,
    InPlaceUpdate: updates.inPlace,
    Migrate: updates.migrate,
    Place: updates.place,
    Preemptions: 0,
    Reconnect: updates.reconnect,
    RescheduleLater: updates.rescheduleLater,
    RescheduleNow: 0,
    Stop: updates.stop,
  }
}

function evaluationStub(evaluation: Evaluation): Of<typeof stubShape> {
  const whole = evaluationReply(evaluation)
  return {
    BlockedEval: whole.BlockedEval ?? '',
    CreateIndex: whole.CreateIndex,
    CreateTime: whole.CreateTime,
    DeploymentID: whole.DeploymentID ?? '',
    ID: whole.ID,
    JobID: whole.JobID,
    ModifyIndex: whole.ModifyIndex,
    ModifyTime: whole.ModifyTime,
    Namespace: whole.Namespace,
    NextEval: '',
    NodeID: whole.NodeID ?? '',
    PreviousEval: whole.PreviousEval ?? '',
    Priority: whole.Priority,
    Status: whole.Status,
    StatusDescription: whole.StatusDescription ?? '',
    TriggeredBy: whole.TriggeredBy,
    Type: whole.Type,
    WaitUntil: whole.WaitUntil ?? null,
  }
}

export const evaluationCountShape = struct('structs.EvalCountResponse', { Count: int, ...queryMetaFields })

export function evaluationCountReply(count: number, index: number): Of<typeof evaluationCountShape> {
  return { Count: count, ...queryMeta({ index }) }
}
