// No task is ever executed, so a test says how tasks end: in advance with a rule, or at once.
import { millisOf, parseDurationWithDays } from '../../lang/duration.ts'
import { matchesGlob } from '../../lang/glob.ts'
import { InputError } from '../../lang/input-error.ts'
import { converted, described, intBetween, object, optional, type Of } from '../../lang/shape/shape.ts'
import { shortText } from '../../lang/shape/short-text.ts'
import type { Job, Task } from '../jobs/job.ts'

const nonEmpty = converted(shortText, (text) => {
  if (text === '') throw new InputError('must not be empty')
  return text
})

const runTime = converted(shortText, (after) => {
  if (runTimeOf({ after }) < 0) throw new InputError('must not be negative')
  return after
})

const code = optional(intBetween(0, 255), 'The exit code. Default: 0')
const task = optional(shortText, "A task's name. Default: the main tasks, which have no `lifecycle` block")

export const exitShape = object({ task, code })

export const exitRuleShape = object({
  job: described(nonEmpty, "A job's ID, or that of its parent. * matches anything"),
  namespace: optional(shortText, 'Default: any'),
  task,
  after: optional(runTime, 'How long the task runs, such as 90s. Default: 0s'),
  code,
  times: optional(intBetween(1, Number.MAX_SAFE_INTEGER), 'How many starts it ends before it is gone. Default: all'),
})

export type ExitRuleSpec = Of<typeof exitRuleShape>

/** `times` counts down. */
export type ExitRule = ExitRuleSpec & { id: string }

/** In milliseconds. */
export function runTimeOf({ after = '0s' }: { after?: string }): number {
  return Math.ceil(millisOf(parseDurationWithDays(after)))
}

/** A rule for a periodic or parameterized job is one for its children. One that names no task spares hooks and sidecars. */
export function appliesTo(rule: ExitRule, { ID, ParentID, Namespace }: Job, { Name, Lifecycle }: Task): boolean {
  const namesJob = matchesGlob(rule.job, ID) || (ParentID !== '' && matchesGlob(rule.job, ParentID))
  const namesTask = rule.task === undefined ? !Lifecycle : rule.task === Name
  return namesJob && namesTask && matchesGlob(rule.namespace ?? '*', Namespace)
}
