// A job is kept in Nomad's own form. Each level has two shapes: what a client may send, and what Nomad makes of it.
// A default that depends on nothing else stands on its field; canonical.ts fills in the others.
import { parseBase64 } from '../../lang/base64.ts'
import {
  anything,
  bool,
  converted,
  counter,
  goNamed,
  int,
  int64,
  list,
  map,
  nullable,
  slice,
  string,
  struct,
  type Of,
} from '../../lang/shape/shape.ts'
import { blocks, duration, emptyAs, ignored, labels, mapOf, opaque, SECOND, strings, unsetAs } from './blocks/fields.ts'
import { network } from './blocks/network.ts'
import { affinity, constraint, spread } from './blocks/placement.ts'
import { migrateStrategy, reschedulePolicy, restartPolicy, unfilled, updateStrategy } from './blocks/policies.ts'
import { scalingPolicy, submittedScalingPolicy } from './blocks/scaling.ts'
import { service, submittedService } from './blocks/service.ts'
import { pluginConfig, volumeMounts, volumeRequest } from './blocks/storage.ts'
import { action, artifact, consul, identity, lifecycle, logConfig, resources, secret, template } from './blocks/task.ts'

export type { Constraint } from './blocks/placement.ts'
export type { VolumeMount, VolumeRequest } from './blocks/storage.ts'

const taskFields = {
  Actions: blocks(action),
  Affinities: blocks(affinity),
  Artifacts: blocks(artifact),
  CSIPluginConfig: nullable(pluginConfig),
  Config: mapOf(anything),
  Constraints: blocks(constraint),
  Consul: nullable(consul),
  DispatchPayload: nullable(struct('api.DispatchPayloadConfig', { File: string })),
  Driver: string,
  Env: labels,
  Identities: blocks(identity),
  Identity: identity,
  KillSignal: string,
  KillTimeout: emptyAs(duration, 5 * SECOND),
  Kind: string,
  Leader: bool,
  Lifecycle: nullable(lifecycle),
  LogConfig: logConfig,
  Meta: labels,
  Name: string,
  Resources: resources,
  Schedule: opaque,
  Secrets: blocks(secret),
  ShutdownDelay: duration,
  Templates: blocks(template),
  User: string,
  Vault: opaque,
  VolumeMounts: volumeMounts,
}

export const taskShape = struct('structs.Task', {
  ...taskFields,
  ScalingPolicies: blocks(scalingPolicy),
  RestartPolicy: restartPolicy,
  Services: blocks(service),
})
export type Task = Of<typeof taskShape>

const submittedTask = struct('api.Task', {
  ...taskFields,
  ScalingPolicies: blocks(submittedScalingPolicy),
  RestartPolicy: unfilled(restartPolicy),
  Services: blocks(submittedService),
})
export type SubmittedTask = Of<typeof submittedTask>

const disconnect = struct('api.DisconnectStrategy', {
  LostAfter: duration,
  Reconcile: emptyAs(string, 'best_score'),
  Replace: unsetAs(bool, true),
  StopOnClientAfter: nullable(duration),
})

const groupFields = {
  Affinities: blocks(affinity),
  Constraints: blocks(constraint),
  Consul: nullable(consul),
  Disconnect: nullable(disconnect),
  EphemeralDisk: struct('api.EphemeralDisk', { Migrate: bool, SizeMB: unsetAs(int, 300), Sticky: bool }),
  MaxClientDisconnect: ignored(nullable(duration), null),
  Meta: labels,
  Name: string,
  Networks: blocks(network),
  PreventRescheduleOnLost: ignored(bool, false),
  ShutdownDelay: nullable(duration),
  Spreads: blocks(spread),
  StopAfterClientDisconnect: ignored(nullable(duration), null),
  Volumes: goNamed('map[string]*api.VolumeRequest', map(volumeRequest)),
}

const taskGroup = struct('structs.TaskGroup', {
  ...groupFields,
  Count: int,
  Migrate: nullable(migrateStrategy),
  ReschedulePolicy: nullable(reschedulePolicy),
  RestartPolicy: restartPolicy,
  Scaling: nullable(scalingPolicy),
  Services: blocks(service),
  Tasks: list(taskShape),
  Update: nullable(updateStrategy),
})
export type TaskGroup = Of<typeof taskGroup>

const submittedGroup = struct('api.TaskGroup', {
  ...groupFields,
  Count: nullable(int),
  Migrate: unfilled(migrateStrategy),
  ReschedulePolicy: unfilled(reschedulePolicy),
  RestartPolicy: unfilled(restartPolicy),
  Scaling: nullable(submittedScalingPolicy),
  Services: blocks(submittedService),
  Tasks: blocks(submittedTask),
  Update: unfilled(updateStrategy),
})
export type SubmittedGroup = Of<typeof submittedGroup>

const periodic = struct('api.PeriodicConfig', {
  Enabled: unsetAs(bool, true),
  ProhibitOverlap: bool,
  Spec: string,
  SpecType: unsetAs(string, 'cron'),
  Specs: list(string),
  TimeZone: emptyAs(string, 'UTC'),
})

const parameterized = struct('api.ParameterizedJobConfig', {
  MetaOptional: slice(string),
  MetaRequired: slice(string),
  Payload: emptyAs(string, 'optional'),
})

const multiregion = struct('api.Multiregion', {
  Regions: blocks(
    struct('api.MultiregionRegion', {
      Count: unsetAs(int, 1),
      Datacenters: strings,
      Meta: labels,
      Name: string,
      NodePool: string,
    }),
  ),
  Strategy: struct('api.MultiregionStrategy', { MaxParallel: int, OnFailure: string }),
})

const ui = struct('api.JobUIConfig', {
  Description: string,
  Links: blocks(struct('api.JobUILink', { Label: string, Url: string })),
})

const jobFields = {
  Affinities: blocks(affinity),
  AllAtOnce: bool,
  Constraints: blocks(constraint),
  ConsulNamespace: ignored(string, ''),
  DispatchIdempotencyToken: ignored(string, ''),
  Dispatched: ignored(bool, false),
  Meta: labels,
  Multiregion: nullable(multiregion),
  Namespace: string,
  NodePool: emptyAs(string, 'default'),
  ParameterizedJob: nullable(parameterized),
  ParentID: ignored(string, ''),
  Payload: converted(goNamed('[]uint8', nullable(string)), (text) => text && parseBase64(text).toString('base64')),
  Periodic: nullable(periodic),
  Priority: emptyAs(int, 50),
  Region: string,
  Spreads: blocks(spread),
  Stop: bool,
  Type: unsetAs(string, 'service'),
  UI: nullable(ui),
  VaultNamespace: string,
  VersionTag: nullable(struct('api.JobVersionTag', { Name: string, Description: string, TaggedTime: int64 })),
}

/** What the cluster sets, whatever the client sent. */
export const jobStateFields = {
  CreateIndex: ignored(counter, 0),
  JobModifyIndex: ignored(counter, 0),
  ModifyIndex: ignored(counter, 0),
  Stable: ignored(bool, false),
  Status: ignored(string, ''),
  StatusDescription: ignored(string, ''),
  SubmitTime: ignored(int64, 0),
  Version: ignored(counter, 0),
}

export const jobShape = struct('structs.Job', {
  ...jobFields,
  ...jobStateFields,
  Datacenters: list(string),
  ID: string,
  Name: string,
  NomadTokenID: string,
  TaskGroups: list(taskGroup),
  Update: updateStrategy,
})
export type Job = Of<typeof jobShape>

export const submittedJob = struct('api.Job', {
  ...jobFields,
  ...jobStateFields,
  Datacenters: strings,
  ID: nullable(string),
  Migrate: unfilled(migrateStrategy),
  Name: nullable(string),
  NomadTokenID: ignored(string, ''),
  Region: nullable(string),
  Reschedule: unfilled(reschedulePolicy),
  TaskGroups: blocks(submittedGroup),
  Update: unfilled(updateStrategy),
})
export type SubmittedJob = Of<typeof submittedJob>

type Typed = Pick<Job, 'Type'>

/** Whether the job wants one allocation on every node that suits it, and not a count. */
export function runsOnEveryNode({ Type }: Typed): boolean {
  return Type === 'system' || Type === 'sysbatch'
}

/** Whether the job's tasks are meant to run until they are stopped. */
export function isLongRunning({ Type }: Typed): boolean {
  return Type === 'service' || Type === 'system'
}
