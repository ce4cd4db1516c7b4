// Fills in the defaults that depend on a job's type, or that one level of it inherits from another.
import { Budget } from '../../lang/budget.ts'
import { encodeJson } from '../../lang/json/encode.ts'
import { decodeJson } from '../../lang/shape/decode.ts'
import { zeroOf } from '../../lang/shape/types.ts'
import { setFields } from './blocks/fields.ts'
import * as policies from './blocks/policies.ts'
import { canonicalService, withIdentityNamed, type ServiceOwner } from './blocks/service.ts'
import { withExposedChecks } from './connect/expose.ts'
import { withProxies } from './connect/proxies.ts'
import { withImpliedConstraints } from './implied-constraints.ts'
import {
  isLongRunning,
  runsOnEveryNode,
  submittedJob,
  type Job,
  type SubmittedGroup,
  type SubmittedJob,
  type SubmittedTask,
  type Task,
  type TaskGroup,
} from './job.ts'
import { scalingTarget, type ScalingTarget } from './scaling.ts'

export interface JobHome {
  namespace: string
  region: string
}

export function canonicalJob(submitted: SubmittedJob, { namespace, region }: JobHome): Job {
  const { Migrate, Reschedule, ...job } = submitted
  const ID = job.ID ?? ''
  const Name = job.Name ?? ID
  const update = jobUpdate(submitted)
  const inherited = { ID, Namespace: namespace, Name, Type: job.Type, Migrate, Reschedule, update }
  const budget = new Budget('naming the services')
  // Of its update block the job itself keeps only the pace; the rest lives on in the groups.
  const pace = update?.MaxParallel ? { MaxParallel: update.MaxParallel, Stagger: update.Stagger } : {}
  const groups = (job.TaskGroups ?? [])
    .map((group) => canonicalGroup(group, inherited, budget))
    .map((group) => withProxies(group, { ID, Name, Region: region, Meta: job.Meta }, budget))
    .map((group) => withImpliedConstraints(withIdentitiesNamed(withExposedChecks(group, budget))))
  return {
    ...job,
    ID,
    Name,
    Namespace: namespace,
    Region: region,
    Datacenters: job.Datacenters ?? ['*'],
    TaskGroups: groups,
    Update: { ...zeroOf(policies.updateStrategy), ...pace },
  }
}

/** A job that the emulator writes itself, from as few fields as a client would have to send. */
export function buildJob(fields: object, home: JobHome): Job {
  return canonicalJob(decodeJson(submittedJob, encodeJson(fields)), home)
}

function jobUpdate(job: SubmittedJob): policies.UpdateStrategy | null {
  if (!job.Update && !isLongRunning(job)) return null
  const update = { ...policies.DEFAULT_UPDATE, ...setFields(job.Update) }
  // A job that was read back from Nomad has a block of zeros where it had none.
  return Object.values(update).some(Boolean) ? update : null
}

interface Inherited extends Pick<SubmittedJob, 'Type' | 'Migrate' | 'Reschedule'> {
  ID: string
  Namespace: string
  Name: string
  update: policies.UpdateStrategy | null
}

function canonicalGroup(group: SubmittedGroup, job: Inherited, budget: Budget): TaskGroup {
  const owner = { JOB: job.Name, TASKGROUP: group.Name, TASK: '' }
  const restart = isLongRunning(job) ? policies.SERVICE_RESTART : policies.BATCH_RESTART
  const RestartPolicy = { ...restart, ...setFields(group.RestartPolicy) }
  const isService = job.Type === 'service'
  const reschedule = policies.defaultReschedule(job.Type)
  const Count = group.Count ?? Number(group.Scaling?.Min ?? 1)
  const Target = scalingTarget(job, group.Name)
  return {
    ...group,
    Count,
    Migrate: layered(policies.DEFAULT_MIGRATE, [job.Migrate, group.Migrate], isService),
    ReschedulePolicy: layered(reschedule, [job.Reschedule, group.ReschedulePolicy], !runsOnEveryNode(job)),
    RestartPolicy,
    Scaling: group.Scaling && { ...group.Scaling, Min: group.Scaling.Min ?? Count, Target },
    Services: group.Services?.map((service) => canonicalService(service, owner, budget)) ?? null,
    Tasks: (group.Tasks ?? []).map((task) => ({
      ...canonicalTask(task, RestartPolicy, { ...owner, TASK: task.Name }, budget),
      ScalingPolicies: taskPolicies(task, Target),
    })),
    Update: layered(policies.DEFAULT_UPDATE, [job.update, group.Update], false),
    Volumes: knownVolumes(group),
  }
}

function withIdentitiesNamed(group: TaskGroup): TaskGroup {
  const named = <T extends Task | TaskGroup>(owner: T): T =>
    owner.Services ? { ...owner, Services: owner.Services.map(withIdentityNamed) } : owner
  return named({ ...group, Tasks: group.Tasks.map(named) })
}

/** The defaults, overridden by the job's block and then the group's. With neither block, only a usual policy is set. */
function layered<T>(defaults: T, [outer, inner]: (object | null)[], isUsual: boolean): T | null {
  if (!outer && !inner && !isUsual) return null
  return { ...defaults, ...setFields(outer ?? null), ...setFields(inner ?? null) }
}

/** Nomad drops a volume of unknown type without a word. */
function knownVolumes({ Volumes }: SubmittedGroup): TaskGroup['Volumes'] {
  const volumes = Object.entries(Volumes ?? {})
  if (volumes.length === 0) return null
  return Object.fromEntries(volumes.filter(([, { Type }]) => Type === 'csi' || Type === 'host'))
}

function taskPolicies({ Name, ScalingPolicies }: SubmittedTask, group: ScalingTarget): Task['ScalingPolicies'] {
  const Target = { ...group, Task: Name }
  return ScalingPolicies?.map((policy) => ({ ...policy, Min: policy.Min ?? 0, Target })) ?? null
}

function canonicalTask(
  task: SubmittedTask,
  restart: policies.RestartPolicy,
  owner: ServiceOwner,
  budget: Budget,
): Omit<Task, 'ScalingPolicies'> {
  const identity = task.Identities?.findLast(({ Name }) => Name === 'default') ?? task.Identity
  return {
    ...task,
    Identities: task.Identities?.filter(({ Name }) => Name !== 'default') ?? null,
    Identity: identity.Name === 'default' ? { ...identity, Audience: ['nomadproject.io'] } : identity,
    RestartPolicy: { ...restart, ...setFields(task.RestartPolicy) },
    Services: task.Services?.map((service) => canonicalService(service, owner, budget)) ?? null,
  }
}
