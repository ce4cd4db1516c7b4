// No task ever runs. These are the states and events that Nomad would show if it did.
import type { Task } from '../jobs/job.ts'
import { SIGNALS } from '../signals.ts'
import type { Written } from './output.ts'

export type TaskEvent = { time: number } & (
  | { type: 'Received' | 'Task Setup' | 'Started' | 'Killed' | 'Leader Task Dead' | 'Main Tasks Dead' | 'Reconnected' }
  | { type: 'Plugin became healthy' | 'Plugin became unhealthy' | 'Alloc Unhealthy'; message: string }
  | { type: 'Setup Failure' | TaskFailure['type'] | 'Not Restarting' | 'Restart Signaled'; message: string }
  | { type: 'Sibling Task Failed'; sibling: string }
  | { type: 'Killing'; timeout: number }
  | { type: 'Waiting for shutdown delay' | 'Skipping shutdown delay'; delay: number }
  | { type: 'Terminated'; code: number; signal: number }
  /** `delay` is in nanoseconds. */
  | { type: 'Restarting'; delay: number; reason: string }
  | { type: 'Signaling'; signal: string }
)

/** Why one task cannot start, although its group has its volumes. */
export interface TaskFailure {
  type: 'Driver Failure' | 'Task hook failed'
  message: string
  hint: string
}

/** How a running task is going to end, if an exit rule matched it as it started. */
export interface ExitPlan {
  plannedExit?: { at: number; code: number }
  slowStop?: SlowStop
  /** What it writes to its logs as it starts. */
  outputId?: string
}

/** How a task obeys an interrupt, if not at once. `delay` is in nanoseconds. */
export interface SlowStop {
  delay: number
  code: number
}

/**
 * How far the killing of a task has come. It is `ordered` while it waits out its group's `shutdown_delay` and then its
 * turn, for which there is no `until`. It is `delayed` by its own.
 */
export interface Kill {
  stage: 'ordered' | 'delayed' | 'interrupted'
  since: number
  until?: number
  /** How a task that is slow to stop ends. */
  exit?: Exit
}

export interface TaskState extends Omit<ExitPlan, 'outputId'> {
  name: string
  state: 'pending' | 'running' | 'dead'
  failed: boolean
  startedAt: number | null
  finishedAt: number | null
  events: TaskEvent[]
  restarts?: number
  lastRestart?: number
  /** When a task that has exited starts again. */
  restartAt?: number
  /** The exits that count against its `restart` block, and when their interval began. */
  attempts?: { since: number; count: number }
  kill?: Kill
  /** Its logs. */
  written?: Written[]
}

/** How a process ended. */
export interface Exit {
  code: number
  signal?: number
}

const SIGINT = 2
const SIGKILL = 9
/** A process that a signal ends exits with this plus the signal's number. */
const SIGNALLED_EXIT = 128
const LONGEST_KILL_TIMEOUT = 30e9
const KEPT_EVENTS = 10

export const FORCED_EXIT = exitBy(SIGKILL)

/** A task shows as `pending` from its own `shutdown_delay` on, so its state alone does not tell. */
export function hasProcess({ state, kill }: TaskState): boolean {
  return state === 'running' || (kill !== undefined && kill.stage !== 'ordered')
}

export function withTaskEvents(task: TaskState, ...events: TaskEvent[]): TaskState {
  return { ...task, events: [...task.events, ...events].slice(-KEPT_EVENTS) }
}

export function receivedTask(name: string, time: number): TaskState {
  const events: TaskEvent[] = [{ type: 'Received', time }]
  return { name, state: 'pending', failed: false, startedAt: null, finishedAt: null, events }
}

export function startedTask(task: TaskState, time: number): TaskState {
  const prepared = task.startedAt === null ? withTaskEvents(task, { type: 'Task Setup', time }) : task
  return {
    ...withTaskEvents(prepared, { type: 'Started', time }),
    state: 'running',
    startedAt: time,
    restartAt: undefined,
  }
}

/** The task's process is gone. Whether the task has thereby ended, or restarts, is yet to be said. */
export function terminatedTask(task: TaskState, { code, signal = 0 }: Exit, time: number): TaskState {
  const told = withTaskEvents(task, { type: 'Terminated', code, signal, time })
  return { ...told, plannedExit: undefined, slowStop: undefined }
}

export function restartingTask(task: TaskState, time: number, delay: number, reason: string): TaskState {
  const told = withTaskEvents(task, { type: 'Restarting', delay: Math.round(delay * 1e6), reason, time })
  return { ...told, state: 'pending', restarts: (task.restarts ?? 0) + 1, lastRestart: time }
}

/** A task that is run again keeps the time of its first end. */
export function endedTask(task: TaskState, time: number): TaskState {
  return { ...task, state: 'dead', finishedAt: task.finishedAt ?? time, restartAt: undefined, kill: undefined }
}

export function toldOfKill(state: TaskState, task: Task, time: number): TaskState {
  return withTaskEvents(state, { type: 'Killing', timeout: killTimeoutOf(task), time })
}

/** In nanoseconds. A node caps it at its `max_kill_timeout`. */
export function killTimeoutOf({ KillTimeout }: Task): number {
  return Math.min(Number(KillTimeout), LONGEST_KILL_TIMEOUT)
}

/** Nomad sends a task its `kill_signal`, and kills it if that does not end it. */
export function exitWhenKilled(task: Task): Exit {
  return exitOnSignal(task, task.KillSignal || 'SIGINT') ?? FORCED_EXIT
}

/** The first process of a container ignores any signal that it does not handle, but for SIGKILL. */
export function exitOnSignal({ Driver }: Task, signal: string): Exit | undefined {
  if (signal === 'SIGKILL') return FORCED_EXIT
  if (Driver !== 'raw_exec') return undefined
  // The driver sends an interrupt for a name that it does not know.
  const fatal = SIGNALS.get(signal) ?? SIGINT
  return fatal ? exitBy(fatal) : undefined
}

export function exitBy(signal: number): Exit {
  return { code: signal && SIGNALLED_EXIT + signal, signal }
}

/** When one of these tasks next exits, restarts, or gets further with being killed. */
export function nextTaskTime(tasks: readonly TaskState[]): number | undefined {
  const times = tasks
    .flatMap(({ plannedExit, restartAt, kill }) => [plannedExit?.at ?? restartAt, kill?.until])
    .filter((time) => time !== undefined)
  return times.length > 0 ? Math.min(...times) : undefined
}

/** After the clock has gone back, a task waits no longer than its whole run, or its whole delay. */
export function withClockSetBack(task: TaskState, now: number): TaskState {
  const { plannedExit, startedAt, restartAt, lastRestart = now, kill } = task
  if (kill?.until !== undefined && kill.since > now) {
    return withClockSetBack({ ...task, kill: { ...kill, since: now, until: now + kill.until - kill.since } }, now)
  }
  if (plannedExit && startedAt !== null && startedAt > now) {
    return { ...task, startedAt: now, plannedExit: { ...plannedExit, at: now + plannedExit.at - startedAt } }
  }
  if (restartAt === undefined || lastRestart <= now) return task
  return { ...task, lastRestart: now, restartAt: now + restartAt - lastRestart }
}

/** A task whose volumes could not be had. */
export function taskWithSetupFailure(name: string, message: string, time: number): TaskState {
  return failedTask(name, time, [{ type: 'Setup Failure', message, time }])
}

export function taskWithOwnFailure(name: string, { type, message }: TaskFailure, time: number): TaskState {
  return failedTask(name, time, [
    { type: 'Task Setup', time },
    { type, message, time },
    { type: 'Not Restarting', message: 'Error was unrecoverable', time },
  ])
}

/** Nomad kills the rest of a group when one task cannot start. */
export function taskWithFailedSibling(task: Task, sibling: string, time: number): TaskState {
  const events: TaskEvent[] = [
    { type: 'Task Setup', time },
    { type: 'Sibling Task Failed', sibling, time },
  ]
  return endedTask(toldOfKill(withTaskEvents(receivedTask(task.Name, time), ...events), task, time), time)
}

function failedTask(name: string, time: number, events: TaskEvent[]): TaskState {
  return { ...endedTask(withTaskEvents(receivedTask(name, time), ...events), time), failed: true }
}
