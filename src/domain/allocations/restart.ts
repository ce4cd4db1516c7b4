// Whether a task that has exited is started again, by its `restart` block.
import { formatDuration, millisOf } from '../../lang/duration.ts'
import { goQuote } from '../../lang/go-text.ts'
import type { RestartPolicy } from '../jobs/blocks/policies.ts'
import type { TaskGroup } from '../jobs/job.ts'
import { endedTask, restartingTask, withTaskEvents, type TaskState } from './task-states.ts'

/** The tasks of all a group's allocations share this many, though each has a few in any case. */
const QUICK_RESTARTS_PER_GROUP = 5_000

/** Restarts of one task in one interval, after which each is slowed. */
export const QUICK_RESTARTS = 100

export const WITHIN_POLICY = 'Restart within policy'

/** The least wait once a task has had its quick restarts, so that a loop without a delay still takes time. */
const SLOWED_DELAY_MS = 1000
/** A batch job's default attempts. */
const FEWEST_QUICK_RESTARTS = 3

/** The task waiting for its restart, or failed. Nomad adds up to a quarter to the delay by chance; here it is exact. */
export function restartedOrFailed(task: TaskState, policy: RestartPolicy, group: TaskGroup, time: number): TaskState {
  const interval = millisOf(policy.Interval)
  const earlier = task.attempts ?? { since: task.startedAt ?? time, count: 0 }
  const isSameInterval = time >= earlier.since && time < earlier.since + interval
  const attempts = isSameInterval ? { ...earlier, count: earlier.count + 1 } : { since: time, count: 1 }
  const restartIn = (delay: number, reason: string): TaskState => ({
    ...restartingTask(task, time, delay, reason),
    attempts,
    restartAt: Math.ceil(time + delay),
  })

  if (attempts.count <= policy.Attempts) {
    const least = attempts.count > quickRestartsIn(group) ? SLOWED_DELAY_MS : 0
    return restartIn(Math.max(millisOf(policy.Delay), least), WITHIN_POLICY)
  }
  if (policy.Mode === 'delay') {
    return restartIn(attempts.since + interval - time, 'Exceeded allowed attempts, applying a delay')
  }
  const givenUp = withTaskEvents(task, { type: 'Not Restarting', message: whyNotRestarted(policy), time })
  return { ...endedTask(givenUp, time), failed: true }
}

function quickRestartsIn({ Count, Tasks }: TaskGroup): number {
  const share = QUICK_RESTARTS_PER_GROUP / (Count * Tasks.length)
  return Math.min(QUICK_RESTARTS, Math.max(FEWEST_QUICK_RESTARTS, share))
}

function whyNotRestarted({ Attempts, Interval, Mode }: RestartPolicy): string {
  if (Attempts <= 0) return 'Policy allows no restarts'
  return `Exceeded allowed attempts ${Attempts} in interval ${formatDuration(Interval)} and mode is ${goQuote(Mode)}`
}
