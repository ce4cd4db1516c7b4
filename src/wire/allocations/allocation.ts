import { allocationName, type Allocation } from '../../domain/allocations/allocation.ts'
import { groupOf } from '../../domain/allocations/group.ts'
import { jobShape, type Job } from '../../domain/jobs/job.ts'
import { redactJob } from '../../domain/jobs/redact.ts'
import {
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
  time,
  type Of,
} from '../../lang/shape/shape.ts'
import { formatTime, unixNanos } from '../../lang/time.ts'
import { networkStatus, networkStatusShape } from './networks.ts'
import { metricsReply, metricsShape } from './placement-metrics.ts'
import * as resources from './resources.ts'
import { taskStateShape, taskStatesReply } from './task-states.ts'

const transitionShape = struct('structs.DesiredTransition', {
  ForceReschedule: nullable(bool),
  Migrate: nullable(bool),
  MigrateDisablePlacement: nullable(bool),
  NoShutdownDelay: nullable(bool),
  Reschedule: nullable(bool),
})

const trackerShape = struct('structs.RescheduleTracker', {
  Events: list(
    struct('structs.RescheduleEvent', { Delay: int, PrevAllocID: string, PrevNodeID: string, RescheduleTime: int64 }),
  ),
  LastReschedule: string,
})

const deploymentStatusShape = struct('structs.AllocDeploymentStatus', {
  Canary: bool,
  Healthy: nullable(bool),
  ModifyIndex: counter,
  Timestamp: nullable(time),
})

const stateShape = struct('structs.AllocState', { Field: int, Time: time, Value: string })

const commonFields = {
  ClientStatus: string,
  CreateIndex: counter,
  CreateTime: int64,
  DesiredStatus: string,
  EvalID: string,
  ID: string,
  JobID: string,
  ModifyIndex: counter,
  ModifyTime: int64,
  Name: string,
  Namespace: string,
  NodeID: string,
  NodeName: string,
  TaskGroup: string,
}

export const allocationStubShape = struct('structs.AllocListStub', {
  ...commonFields,
  AllocatedResources: optional(resources.allocatedResourcesShape),
  ClientDescription: string,
  DeploymentStatus: nullable(deploymentStatusShape),
  DesiredDescription: string,
  DesiredTransition: transitionShape,
  FollowupEvalID: string,
  JobType: string,
  JobVersion: counter,
  NextAllocation: string,
  PreemptedAllocations: slice(string),
  PreemptedByAllocation: string,
  RescheduleTracker: nullable(trackerShape),
  TaskStates: map(taskStateShape),
})
export type AllocationStub = Of<typeof allocationStubShape>

/** Unlike the stub, it leaves out what is empty. */
export const allocationShape = struct('structs.Allocation', {
  ...commonFields,
  AllocModifyIndex: counter,
  AllocStates: optional(list(stateShape)),
  AllocatedResources: optional(resources.allocatedResourcesShape),
  ClientDescription: optional(string),
  DeploymentID: optional(string),
  DeploymentStatus: optional(deploymentStatusShape),
  DesiredDescription: optional(string),
  DesiredTransition: optional(transitionShape),
  FollowupEvalID: optional(string),
  Job: optional(jobShape),
  Metrics: metricsShape,
  NetworkStatus: optional(networkStatusShape),
  NextAllocation: optional(string),
  PreviousAllocation: optional(string),
  RescheduleTracker: optional(trackerShape),
  Resources: optional(resources.resourcesShape),
  SharedResources: optional(resources.resourcesShape),
  SigningKeyID: string,
  TaskResources: optional(record(resources.resourcesShape)),
  TaskStates: optional(record(taskStateShape)),
})

/** What a filter sees. The fields that replies lack are always unset here. */
export const storedAllocationShape = struct('structs.Allocation', {
  ...allocationShape.fields,
  AllocStates: slice(stateShape),
  DeploymentStatus: nullable(deploymentStatusShape),
  PreemptedAllocations: slice(string),
  PreemptedByAllocation: string,
  RescheduleTracker: nullable(trackerShape),
  SignedIdentities: map(string),
})

/** No workload identity is ever signed, but the field is always there. */
const SIGNING_KEY_ID = '51671196-0000-4000-8000-000000000000'

export function allocationStub(allocation: Allocation): AllocationStub {
  return {
    ClientDescription: allocation.clientDescription,
    ClientStatus: allocation.clientStatus,
    CreateIndex: allocation.createIndex,
    CreateTime: unixNanos(allocation.createTime),
    DeploymentStatus: deploymentStatusReply(allocation) ?? null,
    DesiredDescription: allocation.desiredDescription,
    DesiredStatus: allocation.desiredStatus,
    DesiredTransition: transitionReply(allocation),
    EvalID: allocation.evalId,
    FollowupEvalID: allocation.followupEvalId,
    ID: allocation.id,
    JobID: allocation.jobId,
    JobType: allocation.jobType,
    JobVersion: allocation.jobVersion,
    ModifyIndex: allocation.modifyIndex,
    ModifyTime: unixNanos(allocation.modifyTime),
    Name: allocationName(allocation),
    Namespace: allocation.namespace,
    NextAllocation: allocation.nextId || (allocation.standInId ?? ''),
    NodeID: allocation.nodeId,
    NodeName: allocation.nodeName,
    PreemptedAllocations: null,
    PreemptedByAllocation: '',
    RescheduleTracker: trackerReply(allocation) ?? null,
    TaskGroup: allocation.group,
    TaskStates: taskStatesReply(shownTasks(allocation)),
  }
}

/** `job` is the version that it runs. Without it, the reply has neither the job nor the resources. */
export function allocationReply(allocation: Allocation, job: Job | undefined): Of<typeof allocationShape> {
  const group = job && groupOf(job, allocation)
  const { reservation } = allocation
  return {
    AllocModifyIndex: allocation.allocModifyIndex,
    AllocStates: allocation.statusChanges?.map(({ status, time }) => ({
      Field: 0,
      Time: formatTime(time),
      Value: status,
    })),
    AllocatedResources: group && resources.allocatedResources(group, reservation),
    ClientDescription: allocation.clientDescription || undefined,
    ClientStatus: allocation.clientStatus,
    CreateIndex: allocation.createIndex,
    CreateTime: unixNanos(allocation.createTime),
    DeploymentID: allocation.deploymentId,
    DeploymentStatus: deploymentStatusReply(allocation),
    DesiredDescription: allocation.desiredDescription || undefined,
    DesiredStatus: allocation.desiredStatus,
    DesiredTransition: Object.keys(allocation.transition).length > 0 ? transitionReply(allocation) : undefined,
    EvalID: allocation.evalId,
    FollowupEvalID: allocation.followupEvalId || undefined,
    ID: allocation.id,
    Job: job && redactJob(job),
    JobID: allocation.jobId,
    Metrics: metricsReply(allocation.metrics, allocation.nodeId),
    ModifyIndex: allocation.modifyIndex,
    ModifyTime: unixNanos(allocation.modifyTime),
    Name: allocationName(allocation),
    Namespace: allocation.namespace,
    NetworkStatus: shownTasks(allocation).length > 0 ? networkStatus(allocation, group) : undefined,
    NextAllocation: allocation.nextId || allocation.standInId,
    NodeID: allocation.nodeId,
    NodeName: allocation.nodeName,
    PreviousAllocation: allocation.previousId || undefined,
    RescheduleTracker: trackerReply(allocation),
    Resources: group && resources.totalResources(group, reservation),
    SharedResources: group && resources.sharedResources(group, reservation),
    SigningKeyID: SIGNING_KEY_ID,
    TaskGroup: allocation.group,
    TaskResources: group && resources.taskResources(group, reservation),
    TaskStates: taskStatesReply(shownTasks(allocation)) ?? undefined,
  }
}

function shownTasks({ tasks, unstartedTasks = [] }: Allocation): Allocation['tasks'] {
  return tasks.length > 0 ? tasks : unstartedTasks
}

function deploymentStatusReply({ deploymentStatus }: Allocation): Of<typeof deploymentStatusShape> | undefined {
  if (!deploymentStatus) return undefined
  const { canary, healthy, modifyIndex, time } = deploymentStatus
  return {
    Canary: canary,
    Healthy: healthy,
    ModifyIndex: modifyIndex,
    Timestamp: time === null ? null : formatTime(time),
  }
}

function transitionReply({ transition }: Allocation): Of<typeof transitionShape> {
  return {
    ForceReschedule: transition.forceReschedule ?? null,
    Migrate: transition.migrate ?? null,
    MigrateDisablePlacement: transition.withoutReplacement ?? null,
    NoShutdownDelay: transition.noShutdownDelay ?? null,
    Reschedule: transition.reschedule ?? null,
  }
}

function trackerReply({ reschedules }: Allocation): Of<typeof trackerShape> | undefined {
  if (reschedules.length === 0) return undefined
  const Events = reschedules.map(({ delay, previousId, previousNodeId, time }) => ({
    Delay: delay,
    PrevAllocID: previousId,
    PrevNodeID: previousNodeId,
    RescheduleTime: unixNanos(time),
  }))
  return { Events, LastReschedule: 'ok' }
}

export const allocationStopShape = struct('structs.AllocStopResponse', { EvalID: string, Index: int })

export function allocationStopReply(evalId: string, index: number): Of<typeof allocationStopShape> {
  return { EvalID: evalId, Index: index }
}
