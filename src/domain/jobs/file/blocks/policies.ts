// These blocks' defaults depend on the job's type and on the blocks around them, so inheritance.ts fills them in.
import { block, bool, duration, int, one, optional, string, type Field } from '../schema.ts'

function policy(fields: Record<string, Field>): Field {
  return one(block(Object.fromEntries(Object.entries(fields).map(([key, field]) => [key, optional(field)]))))
}

const health = { HealthCheck: string, HealthyDeadline: duration, MaxParallel: int, MinHealthyTime: duration }

export const migrate = policy(health)

export const update = policy({
  ...health,
  AutoPromote: bool,
  AutoRevert: bool,
  Canary: int,
  ProgressDeadline: duration,
  Stagger: duration,
})

export const reschedule = policy({
  Attempts: int,
  Delay: duration,
  DelayFunction: string,
  Interval: duration,
  MaxDelay: duration,
  Unlimited: bool,
})

export const restart = policy({
  Attempts: int,
  Delay: duration,
  Interval: duration,
  Mode: string,
  RenderTemplates: bool,
})
