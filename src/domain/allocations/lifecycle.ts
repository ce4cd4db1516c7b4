// How a group's tasks follow from each other: the order of their start, and what the end of one means for the rest.
import type { Task } from '../jobs/job.ts'
import type { GroupRun } from './group.ts'
import { advanceKill, killedBy, withKillOrder } from './kill.ts'
import { withOutput } from './output.ts'
import { restartedOrFailed } from './restart.ts'
import * as states from './task-states.ts'
import type { Exit, TaskEvent, TaskState } from './task-states.ts'

type Phase = 'prestart' | 'main' | 'poststart' | 'poststop'

interface Member {
  task: Task
  phase: Phase
  isSidecar: boolean
  state: TaskState
}

type Change = (state: TaskState, task: Task) => TaskState

/** How many exits and restarts a forecast plays. */
const FORESEEN_STEPS = 100

export function startTasks(run: GroupRun): TaskState[] {
  return changeTasks(run, receivedTasks(run), (state) => state)
}

/** Plays the exits, the restarts and the stages of a kill that are due. */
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
    return hasStarted && phaseOf(task) === 'poststop' ? state : withKillOrder(run, state)
  })
}

/**
 * When the tasks would have been killed, and when the `poststop` ones would have ended too, were they stopped now. One
 * of those may run or restart for ever, which is `Infinity`.
 */
export function endOfStop(run: GroupRun, tasks: readonly TaskState[]): Record<'killed' | 'ended', number> {
  let { time } = run
  let stopping = stopTasks(run, tasks)
  while (isBeingKilled(stopping)) {
    time = Math.max(time, states.nextTaskTime(stopping) ?? time)
    stopping = advanceTasks({ ...run, time }, stopping)
  }
  return { killed: time, ended: endOfRun({ ...run, time }, stopping) }
}

/** When all the tasks would have ended, if nobody stepped in. `Infinity` if one runs or restarts for ever. */
export function endOfRun(run: GroupRun, tasks: readonly TaskState[]): number {
  let { time } = run
  let running = tasks
  for (let step = 0; running.some(({ state }) => state !== 'dead'); step++) {
    const next = states.nextTaskTime(running)
    if (next === undefined || step === FORESEEN_STEPS) return Infinity
    time = Math.max(time, next)
    running = advanceTasks({ ...run, time }, running)
  }
  return time
}

export function isBeingKilled(tasks: readonly TaskState[]): boolean {
  return tasks.some(({ kill }) => kill)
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
    orderKillIfOver(run, members)
    advanceKills(run, members)
    if (members.some((other) => holdsBack(other, phase))) continue
    for (const member of members) {
      if (member.phase === phase && awaitsTurn(member.state)) member.state = start(run, member.task, member.state)
    }
  }
  return members.map(({ state }) => state)
}

/** What becomes of a running task whose process ends. */
export function afterExit(run: GroupRun, task: Task, state: TaskState, exit: Exit): TaskState {
  if (state.kill && state.kill.stage !== 'ordered') return killedBy(state, exit, run.time)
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
  const plan = run.planExit(task, run.time)
  const { outputId, ...ending } = plan ?? {}
  const started = withOutput({ ...states.startedTask(state, run.time), ...ending }, outputId)
  return task.Lifecycle && !task.Lifecycle.Sidecar && !plan ? afterExit(run, task, started, { code: 0 }) : started
}

function awaitsTurn({ state, restartAt, kill }: TaskState): boolean {
  return state === 'pending' && restartAt === undefined && !kill
}

function holdsBack({ phase, isSidecar, state }: Member, next: Phase): boolean {
  if (next === 'main') return phase === 'prestart' && !isSidecar && state.state !== 'dead'
  if (next === 'poststart') return phase === 'main' && awaitsTurn(state)
  return next === 'poststop' && phase !== 'poststop' && state.state !== 'dead'
}

function orderKillIfOver(run: GroupRun, members: readonly Member[]): void {
  const beforeStop = members.filter(({ phase }) => phase !== 'poststop')
  const cause = whyOver(beforeStop, run.time)
  if (!cause) return
  for (const member of beforeStop.filter(({ state }) => state.state !== 'dead' && !state.kill)) {
    member.state = withKillOrder(run, states.withTaskEvents(member.state, cause))
  }
}

/** The leader is killed first and the sidecars last. Those of one turn go side by side. */
function advanceKills(run: GroupRun, members: readonly Member[]): void {
  const turnOf = ({ task, isSidecar }: Member): number => (task.Leader ? 0 : isSidecar ? 2 : 1)
  let firstOpenTurn = Infinity
  for (const member of members.filter(({ state }) => state.kill).sort((a, b) => turnOf(a) - turnOf(b))) {
    member.state = advanceKill(run, member.task, member.state, turnOf(member) <= firstOpenTurn)
    if (member.state.kill) firstOpenTurn = Math.min(firstOpenTurn, turnOf(member))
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
