import { WITHIN_POLICY } from '../../domain/allocations/restart.ts'
import type { TaskEvent, TaskState } from '../../domain/allocations/task-states.ts'
import { formatDuration } from '../../lang/duration.ts'
import { goQuote } from '../../lang/go-text.ts'
import {
  bool,
  counter,
  int,
  int64,
  list,
  nullable,
  record,
  string,
  struct,
  time,
  type Of,
} from '../../lang/shape/shape.ts'
import { formatTime, unixNanos } from '../../lang/time.ts'

const eventShape = struct('structs.TaskEvent', {
  Details: record(string),
  DiskLimit: int,
  DisplayMessage: string,
  DownloadError: string,
  DriverError: string,
  DriverMessage: string,
  ExitCode: int,
  FailedSibling: string,
  FailsTask: bool,
  GenericSource: string,
  KillError: string,
  KillReason: string,
  KillTimeout: int,
  Message: string,
  RestartReason: string,
  SetupError: string,
  Signal: int,
  StartDelay: int,
  TaskSignal: string,
  TaskSignalReason: string,
  Time: int64,
  Type: string,
  ValidationError: string,
  VaultError: string,
})
type EventReply = Of<typeof eventShape>

export const taskStateShape = struct('structs.TaskState', {
  Events: list(eventShape),
  Failed: bool,
  FinishedAt: nullable(time),
  LastRestart: nullable(time),
  Paused: string,
  Restarts: counter,
  StartedAt: nullable(time),
  State: string,
})

const BLANK_EVENT: EventReply = {
  Details: {},
  DiskLimit: 0,
  DisplayMessage: '',
  DownloadError: '',
  DriverError: '',
  DriverMessage: '',
  ExitCode: 0,
  FailedSibling: '',
  FailsTask: false,
  GenericSource: '',
  KillError: '',
  KillReason: '',
  KillTimeout: 0,
  Message: '',
  RestartReason: '',
  SetupError: '',
  Signal: 0,
  StartDelay: 0,
  TaskSignal: '',
  TaskSignalReason: '',
  Time: 0,
  Type: '',
  ValidationError: '',
  VaultError: '',
}

export function taskStatesReply(tasks: readonly TaskState[]): Record<string, Of<typeof taskStateShape>> | null {
  return tasks.length === 0 ? null : Object.fromEntries(tasks.map((task) => [task.name, taskStateReply(task)]))
}

function taskStateReply(task: TaskState): Of<typeof taskStateShape> {
  const { events, failed, finishedAt, lastRestart, restarts = 0, startedAt, state } = task
  return {
    Events: events.map((event) => ({
      ...BLANK_EVENT,
      Time: unixNanos(event.time),
      Type: event.type,
      ...fieldsOf(event),
    })),
    Failed: failed,
    FinishedAt: finishedAt === null ? null : formatTime(finishedAt),
    LastRestart: lastRestart === undefined ? null : formatTime(lastRestart),
    Paused: '',
    Restarts: restarts,
    StartedAt: startedAt === null ? null : formatTime(startedAt),
    State: state,
  }
}

function fieldsOf(event: TaskEvent): Partial<EventReply> {
  switch (event.type) {
    case 'Received':
      return { DisplayMessage: 'Task received by client' }
    case 'Task Setup':
      return saying('Building Task Directory')
    case 'Started':
      return { DisplayMessage: 'Task started by client' }
    case 'Plugin became healthy':
    case 'Plugin became unhealthy':
    case 'Alloc Unhealthy':
    case 'Task hook failed':
      return saying(event.message)
    case 'Setup Failure': {
      const KillReason = 'Failed Restoring Task'
      const Details = { fails_task: 'true', kill_reason: KillReason }
      return { Details, DisplayMessage: event.message, FailsTask: true, KillReason }
    }
    case 'Driver Failure':
      return { Details: { driver_error: event.message }, DisplayMessage: event.message, DriverError: event.message }
    case 'Not Restarting': {
      const Details = { fails_task: 'true', restart_reason: event.message }
      return { Details, DisplayMessage: event.message, FailsTask: true, RestartReason: event.message }
    }
    case 'Sibling Task Failed': {
      const DisplayMessage = `Task's sibling ${goQuote(event.sibling)} failed`
      return { Details: { failed_sibling: event.sibling }, DisplayMessage, FailedSibling: event.sibling }
    }
    case 'Killing': {
      const timeout = formatDuration(event.timeout)
      const DisplayMessage = `Sent interrupt. Waiting ${timeout} before force killing`
      return { Details: { kill_timeout: timeout }, DisplayMessage, KillTimeout: event.timeout }
    }
    case 'Waiting for shutdown delay':
      return { DisplayMessage: `Waiting for shutdown_delay of ${formatDuration(event.delay)} before killing the task.` }
    case 'Skipping shutdown delay':
      return { DisplayMessage: `Skipping shutdown_delay of ${formatDuration(event.delay)} before killing the task.` }
    case 'Reconnected':
      return { DisplayMessage: 'Client reconnected' }
    case 'Terminated': {
      const { code: ExitCode, signal: Signal } = event
      const Details = { exit_code: String(ExitCode), oom_killed: 'false', signal: String(Signal) }
      const DisplayMessage = `Exit Code: ${ExitCode}${Signal ? `, Signal: ${Signal}` : ''}`
      return { Details, DisplayMessage, ExitCode, Signal }
    }
    case 'Restarting': {
      const { delay, reason } = event
      const announcement = `Task restarting in ${formatDuration(delay)}`
      return {
        Details: { restart_reason: reason, start_delay: String(delay) },
        DisplayMessage: reason && reason !== WITHIN_POLICY ? `${reason} - ${announcement}` : announcement,
        RestartReason: reason,
        StartDelay: delay,
      }
    }
    case 'Restart Signaled':
      return { Details: { restart_reason: event.message }, DisplayMessage: event.message, RestartReason: event.message }
    case 'Signaling':
      return { Details: { signal: event.signal }, DisplayMessage: 'Task being sent a signal' }
    case 'Leader Task Dead':
      return { DisplayMessage: 'Leader Task in Group dead' }
    case 'Main Tasks Dead':
      return { DisplayMessage: 'Main tasks in the group died' }
    case 'Killed':
      return { DisplayMessage: 'Task successfully killed' }
  }
}

function saying(message: string): Partial<EventReply> {
  return { Details: { message }, DisplayMessage: message, Message: message }
}
