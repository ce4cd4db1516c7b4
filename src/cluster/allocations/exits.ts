// Tasks that exit and restart: when their time has come, or when they are told to.
import { isLive, isOutOfContact, type Allocation } from '../../domain/allocations/allocation.ts'
import {
  exitTasks,
  restartTasks,
  signalTasks,
  tasksOutOfReach,
  type RestartRequest,
} from '../../domain/allocations/commands.ts'
import type { ExitSpec } from '../../domain/allocations/exit-rule.ts'
import { groupOf } from '../../domain/allocations/group.ts'
import { advanceTasks, isBeingKilled } from '../../domain/allocations/lifecycle.ts'
import { nextTaskTime, withClockSetBack } from '../../domain/allocations/task-states.ts'
import * as refusals from '../../domain/refusals/tasks.ts'
import type { Work } from '../../domain/work.ts'
import type { Store } from '../../store/store.ts'
import type { Cluster } from '../cluster.ts'
import { jobOf } from '../jobs/versions.ts'
import { readyNodes } from '../nodes/ready.ts'
import { loopOfAllocation } from '../work/loops.ts'
import type { Step } from '../work/queue.ts'
import { describeAllocation } from './describe.ts'
import { updateTasks, type TaskUpdate } from './tasks.ts'

export const taskTimers: Step = {
  run: (cluster, due) => updateTasks(cluster, reachable(cluster.store, due), advanceTasks),

  describe(store, id) {
    const tasks = store.allocations.get(id)?.tasks ?? []
    const next = tasks.find((task) => nextTaskTime([task]) === nextTaskTime(tasks))
    const verb = next?.kill ? 'go on stopping' : next?.restartAt === undefined ? 'end' : 'restart'
    return `${verb} task ${next?.name} of ${describeAllocation(store, id)}`
  },

  loopOf: (store, id) => loopOfAllocation('task', store, id),

  followClock(cluster, all) {
    const timed = reachable(cluster.store, all)
    const setBack: TaskUpdate = ({ time }, tasks) => tasks.map((task) => withClockSetBack(task, time))
    if (timed.length > 0) updateTasks(cluster, timed, setBack)
  },
}

export function exitAllocation(
  cluster: Cluster,
  allocation: Allocation,
  { task, code = 0, ...output }: ExitSpec,
): void {
  command(cluster, allocation, (run, tasks) => exitTasks(run, tasks, task, code, cluster.store.outputs.add(output)))
}

export function restartAllocation(cluster: Cluster, allocation: Allocation, request: RestartRequest): void {
  command(cluster, allocation, (run, tasks) => {
    if (request.task && request.allTasks) throw refusals.restartOfOneAndAll()
    if (!request.task && !isLive(allocation)) throw refusals.restartOfEndedAllocation()
    return restartTasks(run, tasks, request)
  })
}

/** Without a task's name, those that run get the signal, even when the request fails for those that do not. */
export function signalAllocation(cluster: Cluster, allocation: Allocation, task: string, signal: string): void {
  command(cluster, allocation, (run, tasks) => signalTasks(run, tasks, task, signal))
  const group = groupOf(jobOf(cluster.store, allocation), allocation)
  const missed = tasksOutOfReach(group, allocation.tasks, cluster.clock.now())
  if (!task && missed.length > 0) throw refusals.signalNotDelivered(missed)
}

function command(cluster: Cluster, allocation: Allocation, update: TaskUpdate): void {
  if (isOutOfContact(allocation) || !readyNodes(cluster.store)(allocation.nodeId)) throw refusals.allocationIsLost()
  updateTasks(cluster, [allocation], update)
}

function reachable(store: Store, work: readonly Work[]): Allocation[] {
  const isReady = readyNodes(store)
  const allocations = work.flatMap(({ subject }) => store.allocations.get(subject) ?? [])
  return allocations.filter((each) => isReady(each.nodeId) && (!isOutOfContact(each) || isBeingKilled(each.tasks)))
}
