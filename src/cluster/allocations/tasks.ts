// How an allocation's tasks fare once the question of its volumes is settled.
import { isOutOfContact, isWanted, type Allocation } from '../../domain/allocations/allocation.ts'
import { groupOf, type GroupRun } from '../../domain/allocations/group.ts'
import { isBeingKilled, startTasks } from '../../domain/allocations/lifecycle.ts'
import * as states from '../../domain/allocations/task-states.ts'
import type { TaskState } from '../../domain/allocations/task-states.ts'
import { isLongRunning, type Job, type TaskGroup } from '../../domain/jobs/job.ts'
import { canMount } from '../../domain/jobs/mounts.ts'
import { driverFailure } from '../../domain/jobs/selinux.ts'
import type { Node } from '../../domain/nodes/node.ts'
import type { Refusal } from '../../domain/refusal.ts'
import { setupFailed, taskCannotMount } from '../../domain/refusals/claims.ts'
import { ServiceSetupFailure } from '../../domain/refusals/services.ts'
import { taskFailure } from '../../domain/refusals/tasks.ts'
import type { Cluster } from '../cluster.ts'
import { jobReader } from '../jobs/versions.ts'
import { planExit, planStop } from './exit-rules.ts'
import { reportTasks } from './report.ts'

export type TaskUpdate = (run: GroupRun, tasks: readonly TaskState[]) => TaskState[]

export function withSetupFailure(allocation: Allocation, group: TaskGroup, cause: Refusal, now: number): Allocation {
  const message = setupFailed(cause instanceof ServiceSetupFailure ? 'group_services' : 'csi_hook') + cause.message
  const tasks = group.Tasks.map(({ Name }) => states.taskWithSetupFailure(Name, message, now))
  return withTasks(allocation, tasks, cause.hint)
}

/** The allocation with its tasks started, or failed if one of them cannot. Runs inside a write. */
export function runTasks(cluster: Cluster, allocation: Allocation, job: Job, node: Node): Allocation {
  const run = groupRun(cluster, allocation, job)
  const { group, time } = run
  const failures = taskFailures(cluster, group, node)
  const cause = failures.find(Boolean)
  const culprit = cause && group.Tasks[failures.indexOf(cause)]
  if (!culprit) return withTasks(allocation, startTasks(run))

  const tasks = group.Tasks.map((task, position) => {
    const own = failures[position]
    return own
      ? states.taskWithOwnFailure(task.Name, own, time)
      : states.taskWithFailedSibling(task, culprit.Name, time)
  })
  return withTasks(allocation, tasks, cause.hint)
}

/** Changes the tasks of each allocation, in one write. */
export function updateTasks(cluster: Cluster, allocations: readonly Allocation[], update: TaskUpdate): void {
  const readJob = jobReader(cluster.store)
  cluster.store.ledger.write('AllocationUpdated', () => {
    const reports = allocations.flatMap((before) => {
      const run = groupRun(cluster, before, readJob(before))
      const tasks = update(run, before.tasks)
      if (tasks.every((task) => before.tasks.includes(task))) return []
      // A node that has returned says nothing of a task until something happens to it, as after the group's delay.
      const isUnreported =
        isOutOfContact(before) && tasks.every(({ events }, at) => events === before.tasks[at]?.events)
      return [{ before, after: isUnreported ? { ...before, tasks } : withTasks(before, tasks), group: run.group }]
    })
    reportTasks(cluster, reports)
  })
}

export function groupRun(cluster: Cluster, allocation: Allocation, job: Job): GroupRun {
  return {
    group: groupOf(job, allocation),
    isLongRunning: isLongRunning(job),
    skipsShutdownDelay: allocation.transition.noShutdownDelay === true,
    time: cluster.clock.now(),
    planExit: (task) => planExit(cluster, job, task),
    planStop: (task) => planStop(cluster, job, task),
  }
}

function taskFailures({ quirks }: Cluster, group: TaskGroup, node: Node): (states.TaskFailure | undefined)[] {
  const host = { label: node.selinuxLabel, quirks }
  return group.Tasks.map((task) =>
    task.VolumeMounts?.length && !canMount(task) ? taskCannotMount(task, group) : driverFailure(task, group, host),
  )
}

/** An allocation's status follows from its tasks. `hint` says why they have failed, where no exit is the reason. */
function withTasks(allocation: Allocation, tasks: TaskState[], hint = allocation.hint): Allocation {
  const as = (clientStatus: Allocation['clientStatus'], clientDescription: string): Allocation => ({
    ...allocation,
    tasks,
    clientStatus,
    clientDescription,
  })
  const failed = tasks.find((task) => task.failed)
  // A node does not report the end of one task until it has killed the others.
  if (isBeingKilled(tasks) && (failed || isWanted(allocation))) return as('running', 'Tasks are running')
  if (failed) return { ...as('failed', 'Failed tasks'), hint: hint ?? taskFailure(failed) }
  if (tasks.some(({ state }) => state === 'running')) return as('running', 'Tasks are running')
  if (tasks.some(({ state }) => state === 'pending')) return as('pending', 'No tasks have started')
  return as('complete', 'All tasks have completed')
}
