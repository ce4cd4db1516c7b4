// How a group's tasks follow from each other: the order of their start, and what the end of one means for the rest.
import type { Task, TaskGroup } from '../jobs/job.ts'
import { restartedOrFailed } from './restart.ts'
import * as states from './task-states.ts'
import type { Exit, TaskEvent, TaskState } from './task-states.ts'

/** One allocation's group, at the moment of a change. */
export interface GroupRun {
  group: TaskGroup
  /** Whether its main tasks are meant to run until they are stopped, and so are restarted even after a success. */
  isLongRunning: boolean
  time: number
  /** Asked once for each start of a task. */
  planExit(task: Task): TaskState['plannedExit']
}

type Phase = 'prestart' | 'main' | 'poststart' | 'poststop'

interface Member {
  task: Task
  phase: Phase
  isSidecar: boolean
  state: TaskState
}

type Change = (state: TaskState, task: Task) => TaskState

export function startTasks(run: GroupRun): TaskState[] {
  return changeTasks(run, receivedTasks(run), (state) => state)
}

/** Plays the exits and the restarts that are due. */
export function advanceTasks(run: GroupRun, tasks: readonly TaskState[]): TaskState[] {
  return changeTasks(run, tasks, (state, task) => {
    const { plannedExit, restartAt = Infinity } = state
    if (plannedExit && plannedExit.at <= run.time) return afterExit(run, task, state, { code: plannedExit.code })
    return restartAt <= run.time ? start(run, task, state) : state
  })
}

/** For an allocation that is stopped. Only its `poststop` tasks go on, and only if the others ever had their turn. */
export function stopTasks(run: GroupRun, tasks: readonly TaskState[]): TaskState[] {
  const hasStarted = tasks.length > 0
  return changeTasks(run, hasStarted ? tasks : receivedTasks(run), (state, task) => {
    const goesOn = state.state === 'dead' || (hasStarted && phaseOf(task) === 'poststop')
    return goesOn ? state : states.killedTask(state, task, run.time)
  })
}

/** Applies a change to each task, and then all that follows from it. An allocation that has not started has none. */
export function changeTasks(run: GroupRun, tasks: readonly TaskState[], change: Change): TaskState[] {
  const known = new Map(tasks.map((state) => [state.name, state]))
  const members = run.group.Tasks.flatMap((task): Member[] => {
    const state = known.get(task.Name)
    const isSidecar = Boolean(task.Lifecycle?.Sidecar)
    return state ? [{ task, phase: phaseOf(task), isSidecar, state: change(state, task) }] : []
  })
  for (const phase of ['prestart', 'main', 'poststart', 'poststop'] as const) {
    killIfOver(members, run.time)
    if (members.some((other) => holdsBack(other, phase))) continue
    for (const member of members) {
      if (member.phase === phase && awaitsTurn(member.state)) member.state = start(run, member.task, member.state)
    }
  }
  return members.map(({ state }) => state)
}

/** What becomes of a running task whose process ends. */
export function afterExit(run: GroupRun, task: Task, state: TaskState, exit: Exit): TaskState {
  const exited = states.terminatedTask(state, exit, run.time)
  const isMeantToEnd = task.Lifecycle ? !task.Lifecycle.Sidecar : !run.isLongRunning
  if (exit.code === 0 && isMeantToEnd) return states.endedTask(exited, run.time)
  return restartedOrFailed(exited, task.RestartPolicy, run.group, run.time)
}

export function phaseOf({ Lifecycle }: Task): Phase {
  return (Lifecycle?.Hook as Phase | undefined) ?? 'main'
}

function receivedTasks({ group, time }: GroupRun): TaskState[] {
  return group.Tasks.map(({ Name }) => states.receivedTask(Name, time))
}

/** A hook that is no sidecar does its work at once, unless an exit rule says otherwise. */
function start(run: GroupRun, task: Task, state: TaskState): TaskState {
  const plannedExit = run.planExit(task)
  const started = { ...states.startedTask(state, run.time), plannedExit }
  return task.Lifecycle && !task.Lifecycle.Sidecar && !plannedExit
    ? afterExit(run, task, started, { code: 0 })
    : started
}

function awaitsTurn({ state, restartAt }: TaskState): boolean {
  return state === 'pending' && restartAt === undefined
}

function holdsBack({ phase, isSidecar, state }: Member, next: Phase): boolean {
  if (next === 'main') return phase === 'prestart' && !isSidecar && state.state !== 'dead'
  if (next === 'poststart') return phase === 'main' && awaitsTurn(state)
  return next === 'poststop' && phase !== 'poststop' && state.state !== 'dead'
}

function killIfOver(members: readonly Member[], time: number): void {
  const beforeStop = members.filter(({ phase }) => phase !== 'poststop')
  const cause = whyOver(beforeStop, time)
  if (!cause) return
  for (const member of beforeStop.filter(({ state }) => state.state !== 'dead')) {
    member.state = states.killedTask(states.withTaskEvents(member.state, cause), member.task, time)
  }
}

function whyOver(members: readonly Member[], time: number): TaskEvent | undefined {
  const failed = members.find(({ state }) => state.failed)
  if (failed) return { type: 'Sibling Task Failed', sibling: failed.task.Name, time }
  const isDead = ({ state }: Member): boolean => state.state === 'dead'
  if (members.some((member) => member.task.Leader && isDead(member))) return { type: 'Leader Task Dead', time }
  const workers = members.filter(({ isSidecar }) => !isSidecar)
  return workers.length > 0 && workers.every(isDead) ? { type: 'Main Tasks Dead', time } : undefined
}
