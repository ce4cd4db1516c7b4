// No task ever runs. These are the states and events that Nomad would show if it did.
import type { Task } from '../jobs/job.ts'

export type TaskEvent = { time: number } & (
  | { type: 'Received' | 'Task Setup' | 'Started' | 'Killed' }
  | { type: 'Plugin became healthy' | 'Plugin became unhealthy'; message: string }
  | { type: 'Setup Failure' | TaskFailure['type'] | 'Not Restarting'; message: string }
  | { type: 'Sibling Task Failed'; sibling: string }
  | { type: 'Killing'; timeout: number }
  | { type: 'Terminated'; signal: number }
)

/** Why one task cannot start, although its group has its volumes. */
export interface TaskFailure {
  type: 'Driver Failure' | 'Task hook failed'
  message: string
  hint: string
}

export interface TaskState {
  name: string
  state: 'pending' | 'running' | 'dead'
  failed: boolean
  startedAt: number | null
  finishedAt: number | null
  events: TaskEvent[]
  restarts?: number
  /** How a running task is going to end, if an exit rule matched it as it started. */
  plannedExit?: { at: number; code: number }
}

const SIGINT = 2
const SIGKILL = 9
const LONGEST_KILL_TIMEOUT = 30e9

export function withTaskEvents(task: TaskState, ...events: TaskEvent[]): TaskState {
  return { ...task, events: [...task.events, ...events] }
}

/** A task of an allocation that runs. A hook that is no sidecar has done its work by then, or waits for the stop. */
export function taskOnceStarted({ Name, Lifecycle }: Task, time: number): TaskState {
  const state = received(Name, time)
  if (Lifecycle?.Hook === 'poststop') return state
  return Lifecycle && !Lifecycle.Sidecar ? ranToItsEnd(state, time) : started(state, time)
}

/** What becomes of a task when its allocation ends. It has no `state` if the allocation never ran. */
export function taskOnceStopped(task: Task, state: TaskState | undefined, time: number): TaskState {
  if (state?.state === 'dead') return state
  if (state?.state === 'pending') return ranToItsEnd(state, time)
  return killed(state ?? received(task.Name, time), task, time)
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

/** Nomad kills the rest of a group when one task fails. */
export function taskWithFailedSibling(task: Task, sibling: string, time: number): TaskState {
  const events: TaskEvent[] = [
    { type: 'Task Setup', time },
    { type: 'Sibling Task Failed', sibling, time },
  ]
  return killed(withTaskEvents(received(task.Name, time), ...events), task, time)
}

function received(name: string, time: number): TaskState {
  const events: TaskEvent[] = [{ type: 'Received', time }]
  return { name, state: 'pending', failed: false, startedAt: null, finishedAt: null, events }
}

function started(task: TaskState, time: number): TaskState {
  const launched = withTaskEvents(task, { type: 'Task Setup', time }, { type: 'Started', time })
  return { ...launched, state: 'running', startedAt: time }
}

function ended(task: TaskState, time: number, events: TaskEvent[]): TaskState {
  return { ...withTaskEvents(task, ...events), state: 'dead', finishedAt: time }
}

function ranToItsEnd(task: TaskState, time: number): TaskState {
  return ended(started(task, time), time, [{ type: 'Terminated', signal: 0, time }])
}

function killed(task: TaskState, { Driver, KillTimeout }: Task, time: number): TaskState {
  const killing: TaskEvent = { type: 'Killing', timeout: Math.min(Number(KillTimeout), LONGEST_KILL_TIMEOUT), time }
  // The first process of a container ignores an interrupt unless it handles it, and so is killed in the end.
  const signal = Driver === 'raw_exec' ? SIGINT : SIGKILL
  const exit: TaskEvent[] = [
    { type: 'Terminated', signal, time },
    { type: 'Killed', time },
  ]
  return ended(task, time, task.state === 'running' ? [killing, ...exit] : [killing])
}

function failedTask(name: string, time: number, events: TaskEvent[]): TaskState {
  return { ...ended(received(name, time), time, events), failed: true }
}
