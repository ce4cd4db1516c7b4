// Refusals to end, restart or signal a task, and the reason why one has failed.
import { goQuote } from '../../lang/go-text.ts'
import { unknownName } from '../../lang/suggest.ts'
import { formatTime } from '../../lang/time.ts'
import type { TaskState } from '../allocations/task-states.ts'
import { combined, Refusal } from '../refusal.ts'
import { noSuch } from './control.ts'

/** Why a task does not run. */
export function taskStanding({ name, state, restartAt }: TaskState): string {
  const task = `The task ${goQuote(name)}`
  if (state === 'dead') return `${task} has ended.`
  if (restartAt === undefined) return `${task} has not had its turn yet.`
  return `${task} has exited, and restarts at ${formatTime(restartAt)}. POST /_mock/clock moves the time.`
}

/** The hint of an allocation whose task has used up its restarts. */
export function taskFailure({ name, events }: TaskState): string {
  const exit = events.findLast((event) => event.type === 'Terminated')
  return `The task ${goQuote(name)} exited with ${exit?.code ?? 0}, and its \`restart\` block allows no more attempts. GET /_mock/exits lists the rules that end tasks.`
}

export const noTaskToEnd = (name: string, known: readonly string[]): Refusal => noSuch('task', name, known)

export function nothingToEnd(tasks: readonly TaskState[], name: string | undefined): Refusal {
  const task = tasks.find((state) => (name ?? state.name) === state.name)
  const hint = task ? taskStanding(task) : 'The allocation has not started: it waits for its volumes, or for the lag.'
  return new Refusal(409, `no such task is running. ${hint}`, hint)
}

export const allocationIsLost = (): Refusal =>
  new Refusal(404, 'No path to node', 'The allocation was lost with its node, so nothing reaches its tasks.')

export const noTaskToRestart = (name: string, known: readonly string[]): Refusal =>
  new Refusal(500, `Could not find task runner for task: ${name}`, unknownName('task', name, known))

export const noTaskToSignal = (name: string, known: readonly string[]): Refusal =>
  new Refusal(500, 'Task not found', unknownName('task', name, known))

export const taskNotRunning = (task: TaskState): Refusal => new Refusal(500, 'Task not running', taskStanding(task))

export const signalNotDelivered = (tasks: readonly TaskState[]): Refusal =>
  combined(tasks.map((task) => taskNotRunning(task).prefixed(`Failed to signal task: ${task.name}, err: `)))

export const restartOfOneAndAll = (): Refusal =>
  new Refusal(500, 'task name cannot be set when restarting all tasks', 'Send either TaskName or AllTasks.')

export const restartOfEndedAllocation = (): Refusal =>
  new Refusal(
    500,
    'restart of an alloc that should not run',
    'It has ended or been stopped. Run or dispatch its job again.',
  )
