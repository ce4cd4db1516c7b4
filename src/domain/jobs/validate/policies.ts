import { formatDuration as shown } from '../../../lang/duration.ts'
import { goQuote } from '../../../lang/go-text.ts'
import { SECOND } from '../blocks/fields.ts'
import type { MigrateStrategy, RestartPolicy, UpdateStrategy } from '../blocks/policies.ts'
import type { Job, TaskGroup } from '../job.ts'
import { advised, broken, type Problems } from './problem.ts'

const HEALTH_CHECKS = ['checks', 'task_states']
const RECONCILE_OPTIONS = ['keep_original', 'keep_replacement', 'best_score', 'longest_running']

export function* restartProblems({ Mode, Attempts, Interval, Delay }: RestartPolicy): Problems {
  if (Mode !== 'delay' && Mode !== 'fail') yield `Unsupported restart mode: ${goQuote(Mode)}`
  if (Attempts === 0 && Mode !== 'fail') yield `Restart policy ${goQuote(Mode)} with 0 attempts is ambiguous`
  if (Interval < 5 * SECOND) yield `Interval can not be less than 5s (got ${shown(Interval)})`
  if (Attempts * Number(Delay) > Interval) {
    const pace = `in an interval of ${shown(Interval)} with a delay of ${shown(Delay)}`
    yield `Nomad can't restart the TaskGroup ${Attempts} times ${pace}`
  }
}

export function disconnectProblems(disconnect: NonNullable<TaskGroup['Disconnect']>, job: Job): Problems {
  const { LostAfter, Reconcile, StopOnClientAfter } = disconnect
  const stops = StopOnClientAfter !== null
  return broken([
    [stops && StopOnClientAfter < 0, 'stop_after cannot be a negative duration'],
    [stops && !['service', 'batch'].includes(job.Type), 'stop_after can only be used with service or batch job types'],
    [LostAfter < 0, 'lost_after cannot be a negative duration'],
    [
      stops && LostAfter !== 0,
      advised(
        'Disconnect cannot be configured with both lost_after and stop_after',
        'Keep either `lost_after` or `stop_on_client_after` in the `disconnect` block.',
      ),
    ],
    [
      Reconcile && !RECONCILE_OPTIONS.includes(Reconcile),
      advised(
        `reconcile option is invalid: ${Reconcile}`,
        `Set \`reconcile\` to one of ${RECONCILE_OPTIONS.join(', ')}.`,
      ),
    ],
  ])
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
  if (HealthCheck === '' && MaxParallel > 0) yield 'Missing HealthCheck'
  if (![...HEALTH_CHECKS, ''].includes(HealthCheck)) yield `Invalid HealthCheck: ${goQuote(HealthCheck)}`
  if (MinHealthyTime < 0) yield `MinHealthyTime is ${shown(MinHealthyTime)} and must be >= 0`
  if (HealthyDeadline < 0) yield `HealthyDeadline is ${shown(HealthyDeadline)} and must be >= 0`
  if (MinHealthyTime > HealthyDeadline) yield 'MinHealthyTime must be less than HealthyDeadline'
}
