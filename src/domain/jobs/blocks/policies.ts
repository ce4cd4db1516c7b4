// The blocks whose defaults depend on the job's type, and which a group or a task inherits field by field.
import {
  bool,
  int,
  nullable,
  string,
  struct,
  type Of,
  type Shape,
  type StructShape,
} from '../../../lang/shape/shape.ts'
import { zeroOf } from '../../../lang/shape/types.ts'
import { duration, HOUR, MINUTE, SECOND } from './fields.ts'

export const updateStrategy = struct('structs.UpdateStrategy', {
  AutoPromote: bool,
  AutoRevert: bool,
  Canary: int,
  HealthCheck: string,
  HealthyDeadline: duration,
  MaxParallel: int,
  MinHealthyTime: duration,
  ProgressDeadline: duration,
  Stagger: duration,
})
export type UpdateStrategy = Of<typeof updateStrategy>

export const migrateStrategy = struct('structs.MigrateStrategy', {
  HealthCheck: string,
  HealthyDeadline: duration,
  MaxParallel: int,
  MinHealthyTime: duration,
})
export type MigrateStrategy = Of<typeof migrateStrategy>

export const reschedulePolicy = struct('structs.ReschedulePolicy', {
  Attempts: int,
  Delay: duration,
  DelayFunction: string,
  Interval: duration,
  MaxDelay: duration,
  Unlimited: bool,
})
export type ReschedulePolicy = Of<typeof reschedulePolicy>

export const restartPolicy = struct('structs.RestartPolicy', {
  Attempts: int,
  Delay: duration,
  Interval: duration,
  Mode: string,
  RenderTemplates: bool,
})
export type RestartPolicy = Of<typeof restartPolicy>

type Unfilled<T> = { [K in keyof T]: T[K] | null }

/** A policy as a client sends it: the block may be left out, and so may each of its fields. */
export function unfilled<T>(policy: StructShape<T>): Shape<Unfilled<T> | null> {
  const fields = Object.entries(policy.fields).map(([name, field]) => [name, nullable(field)] as const)
  const block = struct(policy.name.replace('structs.', 'api.'), Object.fromEntries(fields))
  return nullable(block as Shape<Unfilled<T>>)
}

export const DEFAULT_UPDATE: UpdateStrategy = {
  AutoPromote: false,
  AutoRevert: false,
  Canary: 0,
  HealthCheck: 'checks',
  HealthyDeadline: 5 * MINUTE,
  MaxParallel: 1,
  MinHealthyTime: 10 * SECOND,
  ProgressDeadline: 10 * MINUTE,
  Stagger: 30 * SECOND,
}

export const DEFAULT_MIGRATE: MigrateStrategy = {
  HealthCheck: 'checks',
  HealthyDeadline: 5 * MINUTE,
  MaxParallel: 1,
  MinHealthyTime: 10 * SECOND,
}

const SERVICE_RESCHEDULE: ReschedulePolicy = {
  Attempts: 0,
  Delay: 30 * SECOND,
  DelayFunction: 'exponential',
  Interval: 0,
  MaxDelay: HOUR,
  Unlimited: true,
}

const BATCH_RESCHEDULE: ReschedulePolicy = {
  Attempts: 1,
  Delay: 5 * SECOND,
  DelayFunction: 'constant',
  Interval: 24 * HOUR,
  MaxDelay: 0,
  Unlimited: false,
}

export function defaultReschedule(jobType: string): ReschedulePolicy {
  if (jobType === 'service') return SERVICE_RESCHEDULE
  return jobType === 'batch' ? BATCH_RESCHEDULE : zeroOf(reschedulePolicy)
}

export const SERVICE_RESTART: RestartPolicy = {
  Attempts: 2,
  Delay: 15 * SECOND,
  Interval: 30 * MINUTE,
  Mode: 'fail',
  RenderTemplates: false,
}

export const BATCH_RESTART: RestartPolicy = { ...SERVICE_RESTART, Attempts: 3, Interval: 24 * HOUR }
