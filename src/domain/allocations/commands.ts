// What can be done to the tasks of a running allocation from outside: end, restart and signal them.
import type { Task, TaskGroup } from '../jobs/job.ts'
import type { Refusal } from '../refusal.ts'
import * as refusals from '../refusals/tasks.ts'
import type { GroupRun } from './group.ts'
import { afterExit, changeTasks, phaseOf } from './lifecycle.ts'
import { withOutput } from './output.ts'
import * as states from './task-states.ts'
import { hasProcess, type TaskState } from './task-states.ts'

export interface RestartRequest {
  /** Empty for every task that runs. */
  task: string
  /** Also runs the hooks again that have finished. */
  allTasks: boolean
}

/** Without a name it ends the main tasks, or if none of them runs, whatever does. */
export function exitTasks(
  run: GroupRun,
  tasks: readonly TaskState[],
  name: string | undefined,
  code: number,
  outputId?: string,
): TaskState[] {
  const known = run.group.Tasks.map(({ Name }) => Name)
  if (name !== undefined && !known.includes(name)) throw refusals.noTaskToEnd(name, known)
  const running = new Set(tasks.filter(hasProcess).map((state) => state.name))
  const candidates = run.group.Tasks.filter(({ Name }) => running.has(Name) && (name ?? Name) === Name)
  if (candidates.length === 0) throw refusals.nothingToEnd(tasks, name)

  const main = candidates.filter((task) => phaseOf(task) === 'main')
  const ending = new Set(main.length > 0 ? main : candidates)
  return changeTasks(run, tasks, (state, task) =>
    ending.has(task) ? afterExit(run, task, withOutput(state, outputId), { code }) : state,
  )
}

/** Such a restart has no delay, and does not count against the `restart` block. */
export function restartTasks(run: GroupRun, tasks: readonly TaskState[], request: RestartRequest): TaskState[] {
  const { time } = run
  const refusal = request.task ? whyUnreachable(run, tasks, request.task, refusals.noTaskToRestart) : undefined
  if (refusal) throw refusal
  const whom = request.task ? 'task' : request.allTasks ? 'all tasks' : 'running tasks'

  return changeTasks(run, tasks, (state, task) => {
    const runsAgain = request.allTasks && state.state === 'dead' && phaseOf(task) !== 'poststop'
    if (state.kill) return state
    if (!runsAgain && !(hasProcess(state) && isNamed(task, request.task))) return state
    const message = `User requested ${whom} to restart`
    const signaled = states.withTaskEvents(state, { type: 'Restart Signaled', message, time })
    const ended = runsAgain ? signaled : states.terminatedTask(signaled, states.exitWhenKilled(task), time)
    return states.restartingTask(ended, time, 0, '')
  })
}

/** Without a name, it goes to every task that runs. */
export function signalTasks(run: GroupRun, tasks: readonly TaskState[], name: string, signal: string): TaskState[] {
  const refusal = name ? whyUnreachable(run, tasks, name, refusals.noTaskToSignal) : undefined
  if (refusal) throw refusal
  return changeTasks(run, tasks, (state, task) => {
    if (!hasProcess(state) || !isNamed(task, name)) return state
    const told = states.withTaskEvents(state, { type: 'Signaling', signal, time: run.time })
    const exit = states.exitOnSignal(task, signal)
    return exit ? afterExit(run, task, told, exit) : told
  })
}

/** Those that do not run. An allocation that waits for its volume has no states for them yet. */
export function tasksOutOfReach({ Tasks }: TaskGroup, tasks: readonly TaskState[], time: number): TaskState[] {
  const all = tasks.length > 0 ? tasks : Tasks.map(({ Name }) => states.receivedTask(Name, time))
  return all.filter((state) => !hasProcess(state))
}

function isNamed({ Name }: Task, name: string): boolean {
  return name === '' || name === Name
}

function whyUnreachable(
  { group, time }: GroupRun,
  tasks: readonly TaskState[],
  name: string,
  unknown: (name: string, known: string[]) => Refusal,
): Refusal | undefined {
  const known = group.Tasks.map(({ Name }) => Name)
  if (!known.includes(name)) return unknown(name, known)
  const state = tasksOutOfReach(group, tasks, time).find((candidate) => candidate.name === name)
  return state && refusals.taskNotRunning(state)
}
