// No task is ever executed, so a test says how tasks end: in advance with a rule, or at once.
import { millisOf, parseDurationWithDays } from '../../lang/duration.ts'
import { matchesGlob } from '../../lang/glob.ts'
import { InputError } from '../../lang/input-error.ts'
import { converted, described, intBetween, object, optional, type Of } from '../../lang/shape/shape.ts'
import { shortText } from '../../lang/shape/short-text.ts'
import type { Job, Task } from '../jobs/job.ts'
import { outputFields, type Stream } from './output.ts'
import type { ExitPlan } from './task-states.ts'

const nonEmpty = converted(shortText, (text) => {
  if (text === '') throw new InputError('must not be empty')
  return text
})

export const NEVER = 'never'

function requireDuration(text: string): string {
  if (parseDurationWithDays(text) < 0) throw new InputError('must not be negative')
  return text
}

const runTime = converted(shortText, (after) => (after === NEVER ? after : requireDuration(after)))

const code = optional(intBetween(0, 255), 'The exit code. Default: 0')
const task = optional(shortText, "A task's name. Default: the main tasks, which have no `lifecycle` block")

export const exitShape = object({ task, code, ...outputFields })
export type ExitSpec = Of<typeof exitShape>

export const exitRuleShape = object({
  job: described(nonEmpty, "A job's ID, or that of its parent. * matches anything"),
  namespace: optional(shortText, 'Default: any'),
  task,
  after: optional(runTime, 'How long the task runs, such as 90s, or never. Default: 0s; with stopsAfter, never'),
  stopsAfter: optional(
    converted(shortText, requireDuration),
    'How long the task takes to obey a stop. Its kill_timeout cuts that short. Default: no time',
  ),
  code,
  ...outputFields,
  times: optional(intBetween(1, Number.MAX_SAFE_INTEGER), 'How many starts it ends before it is gone. Default: all'),
})

export type ExitRuleSpec = Of<typeof exitRuleShape>

/** `times` counts down, and `applied` up. The texts for the logs are stored apart, under `outputId`. */
export type ExitRule = Omit<ExitRuleSpec, Stream> & { id: string; outputId?: string; applied?: number }

/** The rule's `after`, or its default. */
export function runTimeOf({ after, stopsAfter }: ExitRule): string {
  return after ?? (stopsAfter ? NEVER : '0s')
}

/** What the rule means for a task that starts `now`. */
export function exitPlanOf(rule: ExitRule, now: number): ExitPlan {
  const { stopsAfter, code = 0 } = rule
  const after = runTimeOf(rule)
  const endOf = (duration: string): number => Math.floor(now) + Math.ceil(millisOf(parseDurationWithDays(duration)))
  return {
    outputId: rule.outputId,
    plannedExit: after === NEVER ? undefined : { at: endOf(after), code },
    slowStop: stopsAfter ? { delay: Number(parseDurationWithDays(stopsAfter)), code } : undefined,
  }
}

/** A rule for a periodic or parameterized job is one for its children. One that names no task spares hooks and sidecars. */
export function appliesTo(rule: ExitRule, { ID, ParentID, Namespace }: Job, { Name, Lifecycle }: Task): boolean {
  const namesJob = matchesGlob(rule.job, ID) || (ParentID !== '' && matchesGlob(rule.job, ParentID))
  const namesTask = rule.task === undefined ? !Lifecycle : rule.task === Name
  return namesJob && namesTask && matchesGlob(rule.namespace ?? '*', Namespace)
}
