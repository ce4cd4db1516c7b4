// No task ever runs. These are the states and events that Nomad would show if it did.
import type { Task } from './job/job.ts'

export type TaskEvent = { time: number } & (
  | { type: 'Received' | 'Task Setup' | 'Started' | 'Killed' }
  | { type: 'Plugin became healthy' | 'Plugin became unhealthy'; message: string }
  | { type: 'Setup Failure' | 'Driver Failure' | 'Not Restarting'; message: string }
  | { type: 'Killing'; timeout: number }
  | { type: 'Terminated'; signal: number }
)

export interface TaskState {
  name: string
  state: 'pending' | 'running' | 'dead'
  failed: boolean
  startedAt: number | null
  finishedAt: number | null
  events: TaskEvent[]
}

const SIGINT = 2
const SIGKILL = 9
const LONGEST_KILL_TIMEOUT = 30e9

export function receivedTask(name: string, time: number): TaskState {
  const events: TaskEvent[] = [{ type: 'Received', time }]
  return { name, state: 'pending', failed: false, startedAt: null, finishedAt: null, events }
}

export function withTaskEvents(task: TaskState, ...events: TaskEvent[]): TaskState {
  return { ...task, events: [...task.events, ...events] }
}

export function startedTask(name: string, time: number): TaskState {
  const task = withTaskEvents(receivedTask(name, time), { type: 'Task Setup', time }, { type: 'Started', time })
  return { ...task, state: 'running', startedAt: time }
}

/** A task whose volumes could not be had. */
export function taskWithSetupFailure(name: string, message: string, time: number): TaskState {
  return failedTask(name, time, [{ type: 'Setup Failure', message, time }])
}

/** A task whose container could not be made. */
export function taskWithDriverFailure(name: string, message: string, time: number): TaskState {
  return failedTask(name, time, [
    { type: 'Task Setup', time },
    { type: 'Driver Failure', message, time },
    { type: 'Not Restarting', message: 'Error was unrecoverable', time },
  ])
}

export function killedTask(task: TaskState, { Driver, KillTimeout }: Task, time: number): TaskState {
  const killing: TaskEvent = { type: 'Killing', timeout: Math.min(Number(KillTimeout), LONGEST_KILL_TIMEOUT), time }
  // The first process of a container ignores an interrupt unless it handles it, and so is killed in the end.
  const signal = Driver === 'raw_exec' ? SIGINT : SIGKILL
  const exit: TaskEvent[] = [
    { type: 'Terminated', signal, time },
    { type: 'Killed', time },
  ]
  return {
    ...withTaskEvents(task, killing, ...(task.state === 'running' ? exit : [])),
    state: 'dead',
    finishedAt: time,
  }
}

function failedTask(name: string, time: number, events: TaskEvent[]): TaskState {
  return { ...withTaskEvents(receivedTask(name, time), ...events), state: 'dead', failed: true, finishedAt: time }
}
