import type { Deployment, DeploymentGroup, DeploymentWrite } from '../../domain/deployments/deployment.ts'
import { duration } from '../../domain/jobs/blocks/fields.ts'
import {
  bool,
  counter,
  int,
  int64,
  nullable,
  record,
  slice,
  string,
  struct,
  time,
  type Of,
} from '../../lang/shape/shape.ts'
import { formatTime, unixNanos } from '../../lang/time.ts'

const groupShape = struct('structs.DeploymentState', {
  AutoPromote: bool,
  AutoRevert: bool,
  DesiredCanaries: int,
  DesiredTotal: int,
  HealthyAllocs: int,
  PlacedAllocs: int,
  PlacedCanaries: slice(string),
  ProgressDeadline: duration,
  Promoted: bool,
  RequireProgressBy: nullable(time),
  UnhealthyAllocs: int,
})

export const deploymentShape = struct('structs.Deployment', {
  CreateIndex: counter,
  CreateTime: int64,
  EvalPriority: int,
  ID: string,
  IsMultiregion: bool,
  JobCreateIndex: counter,
  JobID: string,
  JobModifyIndex: counter,
  JobSpecModifyIndex: counter,
  JobVersion: counter,
  ModifyIndex: counter,
  ModifyTime: int64,
  Namespace: string,
  Status: string,
  StatusDescription: string,
  TaskGroups: record(groupShape),
})

export function deploymentReply(deployment: Deployment): Of<typeof deploymentShape> {
  return {
    CreateIndex: deployment.createIndex,
    CreateTime: unixNanos(deployment.createTime),
    EvalPriority: deployment.evalPriority,
    ID: deployment.id,
    IsMultiregion: false,
    JobCreateIndex: deployment.jobCreateIndex,
    JobID: deployment.jobId,
    JobModifyIndex: deployment.jobModifyIndex,
    JobSpecModifyIndex: deployment.jobSpecModifyIndex,
    JobVersion: deployment.jobVersion,
    ModifyIndex: deployment.modifyIndex,
    ModifyTime: unixNanos(deployment.modifyTime),
    Namespace: deployment.namespace,
    Status: deployment.status,
    StatusDescription: deployment.statusDescription,
    TaskGroups: Object.fromEntries(deployment.groups.map((group) => [group.name, groupReply(group)])),
  }
}

function groupReply(group: DeploymentGroup): Of<typeof groupShape> {
  return {
    AutoPromote: group.autoPromote,
    AutoRevert: group.autoRevert,
    DesiredCanaries: group.desiredCanaries,
    DesiredTotal: group.desiredTotal,
    HealthyAllocs: group.healthy,
    PlacedAllocs: group.placed,
    PlacedCanaries: group.canaryIds.length > 0 ? group.canaryIds : null,
    ProgressDeadline: group.progressDeadline,
    Promoted: group.promoted,
    RequireProgressBy: group.progressBy === undefined ? null : formatTime(group.progressBy),
    UnhealthyAllocs: group.unhealthy,
  }
}

export const deploymentWriteShape = struct('structs.DeploymentUpdateResponse', {
  DeploymentModifyIndex: counter,
  EvalCreateIndex: counter,
  EvalID: string,
  Index: counter,
  RevertedJobVersion: nullable(counter),
})

export function deploymentWriteReply({ evalId, index, revertedTo }: DeploymentWrite): Of<typeof deploymentWriteShape> {
  return {
    DeploymentModifyIndex: index,
    EvalCreateIndex: evalId ? index : 0,
    EvalID: evalId,
    Index: index,
    RevertedJobVersion: revertedTo ?? null,
  }
}
