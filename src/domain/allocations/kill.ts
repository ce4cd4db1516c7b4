// How a task is killed. It waits out its group's `shutdown_delay` and then its own, is interrupted, and ends when it
// obeys or at its `kill_timeout`.
import { millisOf } from '../../lang/duration.ts'
import type { Int64 } from '../../lang/int64.ts'
import type { Task } from '../jobs/job.ts'
import type { GroupRun } from './group.ts'
import * as states from './task-states.ts'
import type { Exit, Kill, TaskState } from './task-states.ts'

/** Changes nothing for a task that has ended, or is being killed already. */
export function withKillOrder({ group, time }: GroupRun, state: TaskState): TaskState {
  if (state.state === 'dead' || state.kill) return state
  return { ...state, kill: stageOf('ordered', time, group.ShutdownDelay ?? 0) }
}

/** Takes the kill as far as it can go now. Until it is the task's turn, only the group's delay passes. */
export function advanceKill(run: GroupRun, task: Task, state: TaskState, isItsTurn: boolean): TaskState {
  const { kill } = state
  if (!kill || !hasPassed(run, kill)) return state
  if (kill.stage === 'ordered' && !isItsTurn) {
    return kill.until === undefined ? state : { ...state, kill: { ...kill, until: undefined } }
  }
  return advanceKill(run, task, nextStage(run, task, state, kill), isItsTurn)
}

/** The end of a task whose process exits after it has been told of the kill. */
export function killedBy(state: TaskState, exit: Exit, time: number): TaskState {
  const exited = states.terminatedTask(state, exit, time)
  const wasInterrupted = state.kill?.stage === 'interrupted'
  return states.endedTask(wasInterrupted ? states.withTaskEvents(exited, { type: 'Killed', time }) : exited, time)
}

function hasPassed({ time, skipsShutdownDelay }: GroupRun, { stage, until = time }: Kill): boolean {
  return until <= time || (skipsShutdownDelay && stage !== 'interrupted')
}

function nextStage(run: GroupRun, task: Task, state: TaskState, kill: Kill): TaskState {
  const { time } = run
  if (kill.stage === 'interrupted') return killedBy(state, kill.exit ?? states.exitWhenKilled(task), time)
  if (kill.stage === 'delayed') return interrupted(run, task, state)

  const told = states.toldOfKill(state, task, time)
  if (state.state !== 'running') return states.endedTask(told, time)
  if (!task.ShutdownDelay) return interrupted(run, task, told)
  const type = run.skipsShutdownDelay ? 'Skipping shutdown delay' : 'Waiting for shutdown delay'
  return {
    ...states.withTaskEvents(told, { type, delay: Number(task.ShutdownDelay), time }),
    // Nomad says `pending`, although the process runs on.
    state: 'pending',
    kill: stageOf('delayed', time, task.ShutdownDelay),
  }
}

function interrupted(run: GroupRun, task: Task, state: TaskState): TaskState {
  const slowStop = state.slowStop ?? run.planStop(task)
  if (!slowStop) return { ...state, kill: stageOf('interrupted', run.time, 0) }
  const timeout = states.killTimeoutOf(task)
  const exit = slowStop.delay > timeout ? states.FORCED_EXIT : { code: slowStop.code }
  return { ...state, kill: { ...stageOf('interrupted', run.time, Math.min(slowStop.delay, timeout)), exit } }
}

function stageOf(stage: Kill['stage'], time: number, nanoseconds: Int64): Kill {
  const since = Math.floor(time)
  return { stage, since, until: since + Math.ceil(millisOf(nanoseconds)) }
}
