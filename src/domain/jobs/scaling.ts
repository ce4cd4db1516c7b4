// What `nomad job scale` and autoscalers ask of a job.
import type { Json } from '../../lang/shape/shape.ts'
import * as refusals from '../refusals/scaling.ts'
import type { ScalingPolicy } from './blocks/scaling.ts'
import type { Job, TaskGroup } from './job.ts'

export interface ScalingAction {
  group: string
  /** Without one, the action is only noted. */
  count: number | null
  message: string
  meta: Record<string, Json> | null
  isError: boolean
}

export interface ScalingEvent extends ScalingAction {
  namespace: string
  jobId: string
  previousCount: number
  evalId: string
  time: number
  createIndex: number
}

export type ScalingTarget = Record<'Namespace' | 'Job' | 'Group', string>

/** A group's policy as Nomad lists it. */
export interface ListedPolicy extends ScalingPolicy {
  Target: ScalingTarget
}

export function scalingTarget({ Namespace, ID }: Pick<Job, 'Namespace' | 'ID'>, Group: string): ScalingTarget {
  return { Namespace, Job: ID, Group }
}

/** The job with each group's policy changed. */
export function withPolicies(job: Job, change: (policy: ScalingPolicy, group: string) => ScalingPolicy): Job {
  if (!job.TaskGroups.some(({ Scaling }) => Scaling)) return job
  const changed = (group: TaskGroup): TaskGroup => ({
    ...group,
    Scaling: group.Scaling && change(group.Scaling, group.Name),
  })
  return { ...job, TaskGroups: job.TaskGroups.map(changed) }
}

/** A policy keeps its ID for as long as its group has one. */
export function withPolicyIdsOf(previous: Job | undefined, job: Job): Job {
  const ids = new Map(previous?.TaskGroups.map(({ Name, Scaling }) => [Name, Scaling?.ID]))
  return withPolicies(job, (policy, group) => ({ ...policy, ID: ids.get(group) ?? '' }))
}

export function requireWellFormed({ group, count, isError }: ScalingAction): void {
  if (!group) throw refusals.groupNotNamed()
  if (count === null) return
  if (count < 0) throw refusals.negativeCount()
  if (isError) throw refusals.countWithError()
}

/** Nothing else of the job is checked: a group on a single-writer volume scales to 2, and the second allocation waits. */
export function requireScalable(job: Job, { Scaling }: TaskGroup, count: number): void {
  if (job.Type === 'system' && count > 1) throw refusals.systemJobScaled()
  const [least, most] = [Scaling?.Min, Scaling?.Max]
  if (typeof least === 'number' && count < least) throw refusals.belowPolicy(count, least)
  if (typeof most === 'number' && count > most) throw refusals.abovePolicy(count, most)
}
