import { formatDuration as shown } from '../../../lang/duration.ts'
import { goQuote } from '../../../lang/go-text.ts'
import { SECOND } from '../blocks/fields.ts'
import type { MigrateStrategy, ReschedulePolicy, RestartPolicy, UpdateStrategy } from '../blocks/policies.ts'
import type { Problems } from './problem.ts'

const HEALTH_CHECKS = ['checks', 'task_states']
const DELAY_FUNCTIONS = ['constant', 'exponential', 'fibonacci']

export function* restartProblems({ Mode, Attempts, Interval, Delay }: RestartPolicy): Problems {
  if (Mode !== 'delay' && Mode !== 'fail') yield `Unsupported restart mode: ${goQuote(Mode)}`
  if (Attempts === 0 && Mode !== 'fail') yield `Restart policy ${goQuote(Mode)} with 0 attempts is ambiguous`
  if (Interval < 5 * SECOND) yield `Interval can not be less than 5s (got ${shown(Interval)})`
  if (Attempts * Number(Delay) > Interval) {
    const pace = `in an interval of ${shown(Interval)} with a delay of ${shown(Delay)}`
    yield `Nomad can't restart the TaskGroup ${Attempts} times ${pace}`
  }
}

export function* rescheduleProblems(policy: ReschedulePolicy): Problems {
  const { Attempts, Interval, Unlimited, Delay, DelayFunction, MaxDelay } = policy
  if (Attempts <= 0 && !Unlimited) return
  if (Attempts > 0 && Interval <= 0) yield 'Interval must be a non zero value if Attempts > 0'
  if (Attempts > 0 && Unlimited) {
    yield `Reschedule Policy with Attempts = ${Attempts}, Interval = ${shown(Interval)}, and Unlimited = true is ambiguous`
    yield 'If Attempts >0, Unlimited cannot also be set to true'
  }
  if (Delay < 5 * SECOND) yield `Delay cannot be less than 5s (got ${shown(Delay)})`
  if (!DELAY_FUNCTIONS.includes(DelayFunction)) {
    yield `Invalid delay function ${goQuote(DelayFunction)}, must be one of [${DELAY_FUNCTIONS.map(goQuote).join(' ')}]`
  }
  if (DelayFunction === 'constant') return
  if (MaxDelay < 5 * SECOND) yield `Max Delay cannot be less than 5s (got ${shown(Delay)})`
  if (MaxDelay < Delay) yield `Max Delay cannot be less than Delay ${shown(Delay)} (got ${shown(MaxDelay)})`
}

export function* updateProblems(update: UpdateStrategy): Problems {
  const { HealthCheck, MaxParallel, Canary, MinHealthyTime, HealthyDeadline, ProgressDeadline, Stagger } = update
  if (![...HEALTH_CHECKS, 'manual'].includes(HealthCheck)) yield `Invalid health check given: ${goQuote(HealthCheck)}`
  if (MaxParallel < 0) yield `Max parallel can not be less than zero: ${MaxParallel} < 0`
  if (Canary < 0) yield `Canary count can not be less than zero: ${Canary} < 0`
  if (Canary === 0 && update.AutoPromote) yield 'Auto Promote requires a Canary count greater than zero'

  const [least, healthy, progress] = [MinHealthyTime, HealthyDeadline, ProgressDeadline].map(shown)
  if (MinHealthyTime < 0) yield `Minimum healthy time may not be less than zero: ${least}`
  if (HealthyDeadline <= 0) yield `Healthy deadline must be greater than zero: ${healthy}`
  if (ProgressDeadline < 0) yield `Progress deadline must be zero or greater: ${progress}`
  if (MinHealthyTime >= HealthyDeadline) {
    yield `Minimum healthy time must be less than healthy deadline: ${least} > ${healthy}`
  }
  if (ProgressDeadline !== 0 && HealthyDeadline >= ProgressDeadline) {
    yield `Healthy deadline must be less than progress deadline: ${healthy} > ${progress}`
  }
  if (Stagger <= 0) yield `Stagger must be greater than zero: ${shown(Stagger)}`
}

export function* migrateProblems(migrate: MigrateStrategy): Problems {
  const { MaxParallel, HealthCheck, MinHealthyTime, HealthyDeadline } = migrate
  if (MaxParallel < 0) yield `MaxParallel must be >= 0 but found ${MaxParallel}`
  if (![...HEALTH_CHECKS, ''].includes(HealthCheck)) yield `Invalid HealthCheck: ${goQuote(HealthCheck)}`
  if (MinHealthyTime < 0) yield `MinHealthyTime is ${shown(MinHealthyTime)} and must be >= 0`
  if (HealthyDeadline < 0) yield `HealthyDeadline is ${shown(HealthyDeadline)} and must be >= 0`
  if (MinHealthyTime > HealthyDeadline) yield 'MinHealthyTime must be less than HealthyDeadline'
}
