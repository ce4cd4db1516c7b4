// What becomes of a node's allocations without the scheduler, as the node goes down and as it returns.
import {
  hasEnded,
  isOutOfContact,
  isWanted,
  STOP_REASONS,
  type Allocation,
} from '../../domain/allocations/allocation.ts'
import { lostTime, RECONNECTED } from '../../domain/allocations/disconnect.ts'
import { groupOf } from '../../domain/allocations/group.ts'
import { advanceTasks } from '../../domain/allocations/lifecycle.ts'
import { nextTaskTime, withClockSetBack, withTaskEvents } from '../../domain/allocations/task-states.ts'
import type { Cluster } from '../cluster.ts'
import { callOff, enqueue, jobsBehind } from '../evaluations/queue.ts'
import { saveAllocations } from '../jobs/progress.ts'
import { jobReader } from '../jobs/versions.ts'
import { scheduleAt } from '../work/queue.ts'
import { scheduleStop } from './stop.ts'
import { updateTasks, type TaskUpdate } from './tasks.ts'
import { tearDown } from './tear-down.ts'

/**
 * Gives up on hearing the end of those that were stopped before their node went down. As on Nomad, one that was
 * stopped while `unknown` stays so, with its claims, for as long as the node might return.
 */
export function loseStopped(cluster: Cluster, nodeId: string, { isLeaving = false } = {}): void {
  const stopped = cluster.store.allocations.onNode(nodeId).filter((each) => !isWanted(each) && !hasEnded(each))
  const stopping = stopped.filter(({ clientStatus }) => isLeaving || clientStatus !== 'unknown')
  if (stopping.length === 0) return
  const lost = { clientStatus: 'lost', desiredDescription: STOP_REASONS.lost } as const
  cluster.store.ledger.write('PlanResult', () => {
    saveAllocations(
      cluster,
      stopping.map((before) => ({ before, after: { ...before, ...lost } })),
    )
    tearDown(cluster, stopping)
  })
}

/** The node reports the tasks that have run on, and learns which of them it is to stop. */
export function resumeAllocations(cluster: Cluster, nodeId: string): void {
  const { store, clock } = cluster
  const readJob = jobReader(store)
  const unfinished = store.allocations.onNode(nodeId).filter((each) => !hasEnded(each) || isOutOfContact(each))
  for (const allocation of unfinished) {
    scheduleAt(cluster, 'task timer', allocation.id, nextTaskTime(allocation.tasks))
    if (!isWanted(allocation)) scheduleStop(cluster, allocation.id)
  }

  const unknown = unfinished.filter(({ clientStatus }) => clientStatus === 'unknown')
  if (unknown.length === 0) return
  const isInTime = (each: Allocation): boolean =>
    lostTime(each, groupOf(readJob(each), each), clock.now()) > clock.now()
  store.ledger.write('AllocationUpdated', () => {
    for (const job of jobsBehind(store, unknown)) enqueue(cluster, job, 'reconnect')
    updateTasks(cluster, unknown.filter(isWanted).filter(isInTime), reconnectTasks)
    // No plan takes back one that has ended meanwhile.
    const ended = store.allocations.among(unknown.map(({ id }) => id)).filter(hasEnded)
    for (const { followupEvalId } of ended) callOff(cluster, followupEvalId, 'canceled', RECONNECTED)
  })
}

/** An exit that fell due meanwhile happens now. The clock may also have been set back while the node was out of reach. */
const reconnectTasks: TaskUpdate = (run, tasks) => {
  const inTime = tasks.map((task) => withClockSetBack(task, run.time))
  return advanceTasks(run, inTime).map((task) =>
    task.state === 'dead' ? task : withTaskEvents(task, { type: 'Reconnected', time: run.time }),
  )
}
