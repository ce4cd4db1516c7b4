// A node tells the servers how its tasks fare, and all that follows from it. Runs inside a write.
import { hasEnded, isWanted, type Allocation } from '../../domain/allocations/allocation.ts'
import { rescheduleTime } from '../../domain/allocations/reschedule.ts'
import { hasProcess, nextTaskTime, type TaskState } from '../../domain/allocations/task-states.ts'
import type { TaskGroup } from '../../domain/jobs/job.ts'
import { pluginTasks } from '../../domain/jobs/plugins.ts'
import type { Cluster } from '../cluster.ts'
import { enqueue, jobsBehind } from '../evaluations/queue.ts'
import { saveAllocations } from '../jobs/progress.ts'
import { scheduleProbe } from '../plugins/probe.ts'
import { scheduleAt } from '../work/queue.ts'
import { instancesOf, stopPlugins, tearDown } from './tear-down.ts'

export interface TaskReport {
  before: Allocation
  after: Allocation
  group: TaskGroup
}

export function reportTasks(cluster: Cluster, reports: readonly TaskReport[]): void {
  const { store } = cluster
  const ended = reports.filter(({ before, after }) => hasEnded(after) && after.clientStatus !== before.clientStatus)
  for (const job of jobsBehind(store, allocationsOf(ended.filter(isToBeReplaced))))
    enqueue(cluster, job, 'alloc-failure')
  saveAllocations(cluster, reports)
  for (const { before, after } of reports) {
    const dueAt = nextTaskTime(after.tasks)
    if ((dueAt ?? nextTaskTime(before.tasks)) !== undefined) scheduleAt(cluster, 'task timer', after.id, dueAt)
  }
  tearDown(cluster, allocationsOf(ended))
  for (const report of reports) if (!hasEnded(report.after)) followPlugins(cluster, report)
}

function allocationsOf(reports: readonly TaskReport[]): Allocation[] {
  return reports.map(({ after }) => after)
}

function isToBeReplaced({ after, group }: TaskReport): boolean {
  return (
    after.clientStatus === 'failed' && isWanted(after) && rescheduleTime(after, group.ReschedulePolicy) !== undefined
  )
}

/** A plugin goes down when its task exits, and is probed each time that the task starts. */
function followPlugins(cluster: Cluster, { before, after, group }: TaskReport): void {
  for (const { id, task } of pluginTasks(group)) {
    const [was, is] = [before, after].map(({ tasks }) => runOf(tasks, task.Name))
    if (was === is) continue
    const ofTask = instancesOf(cluster, [after]).filter(({ pluginId }) => pluginId === id)
    if (was !== undefined) stopPlugins(cluster, ofTask)
    if (is !== undefined) scheduleProbe(cluster, after)
  }
}

/** The number of the run that a task is in, if it is running. */
function runOf(tasks: readonly TaskState[], name: string): number | undefined {
  const task = tasks.find((candidate) => candidate.name === name)
  return task && hasProcess(task) ? (task.restarts ?? 0) : undefined
}
