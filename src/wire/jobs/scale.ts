import { isLive, type Allocation } from '../../domain/allocations/allocation.ts'
import { healthOf } from '../../domain/deployments/health.ts'
import type { Job } from '../../domain/jobs/job.ts'
import type { ListedPolicy, ScalingEvent } from '../../domain/jobs/scaling.ts'
import { groupBy } from '../../lang/collections.ts'
import {
  anything,
  bool,
  counter,
  int,
  int64,
  map,
  nullable,
  record,
  slice,
  string,
  struct,
  type Of,
} from '../../lang/shape/shape.ts'
import { unixNanos } from '../../lang/time.ts'

const eventShape = struct('structs.ScalingEvent', {
  Count: nullable(int),
  CreateIndex: counter,
  Error: bool,
  EvalID: nullable(string),
  Message: string,
  Meta: map(anything),
  PreviousCount: int,
  Time: int64,
})

const groupShape = struct('structs.TaskGroupScaleStatus', {
  Desired: int,
  Events: slice(eventShape),
  Healthy: int,
  Placed: int,
  Running: int,
  Unhealthy: int,
})

export const scaleStatusShape = struct('structs.JobScaleStatus', {
  JobCreateIndex: counter,
  JobID: string,
  JobModifyIndex: counter,
  JobStopped: bool,
  Namespace: string,
  TaskGroups: record(groupShape),
})

/** `eventsOf` gives a group's events, newest first. */
export function scaleStatusReply(
  job: Job,
  allocations: readonly Allocation[],
  eventsOf: (group: string) => ScalingEvent[],
): Of<typeof scaleStatusShape> {
  const counted = allocations.filter((allocation) => isLive(allocation) && !allocation.deploymentStatus?.canary)
  const byGroup = groupBy(counted, ({ group }) => group)
  const groups = job.TaskGroups.map(
    ({ Name, Count }) => [Name, groupReply(Count, byGroup.get(Name) ?? [], eventsOf(Name))] as const,
  )
  return {
    JobCreateIndex: job.CreateIndex,
    JobID: job.ID,
    JobModifyIndex: job.ModifyIndex,
    JobStopped: job.Stop,
    Namespace: job.Namespace,
    TaskGroups: Object.fromEntries(groups),
  }
}

function groupReply(Desired: number, live: Allocation[], events: ScalingEvent[]): Of<typeof groupShape> {
  return {
    Desired,
    Events: events.length > 0 ? events.map(eventReply) : null,
    Healthy: live.filter((allocation) => healthOf(allocation) === true).length,
    Placed: live.length,
    Running: live.filter(({ clientStatus }) => clientStatus === 'running').length,
    Unhealthy: live.filter((allocation) => healthOf(allocation) === false).length,
  }
}

function eventReply(event: ScalingEvent): Of<typeof eventShape> {
  return {
    Count: event.count,
    CreateIndex: event.createIndex,
    Error: event.isError,
    EvalID: event.evalId || null,
    Message: event.message,
    Meta: event.meta,
    PreviousCount: event.previousCount,
    Time: unixNanos(event.time),
  }
}

export const policyStubShape = struct('structs.ScalingPolicyListStub', {
  CreateIndex: counter,
  Enabled: bool,
  ID: string,
  ModifyIndex: counter,
  Target: map(string),
  Type: string,
})

export function policyStub({
  CreateIndex,
  Enabled,
  ID,
  ModifyIndex,
  Target,
  Type,
}: ListedPolicy): Of<typeof policyStubShape> {
  return { CreateIndex, Enabled, ID, ModifyIndex, Target, Type }
}
