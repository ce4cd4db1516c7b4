// How an allocation's tasks fare once the question of its volumes is settled.
import type { Allocation } from '../../domain/allocations/allocation.ts'
import * as states from '../../domain/allocations/task-states.ts'
import type { TaskGroup } from '../../domain/jobs/job.ts'
import { canMount } from '../../domain/jobs/mounts.ts'
import { pluginTasks } from '../../domain/jobs/plugins.ts'
import { driverFailure } from '../../domain/jobs/selinux.ts'
import type { Node } from '../../domain/nodes/node.ts'
import type { Refusal } from '../../domain/refusal.ts'
import { SETUP_FAILED, taskCannotMount } from '../../domain/refusals/claims.ts'
import type { Cluster } from '../cluster.ts'
import { scheduleProbe } from '../plugins/probe.ts'

export function withSetupFailure(allocation: Allocation, group: TaskGroup, cause: Refusal, now: number): Allocation {
  const tasks = group.Tasks.map(({ Name }) => states.taskWithSetupFailure(Name, SETUP_FAILED + cause.message, now))
  return failed(allocation, tasks, cause.hint)
}

function taskFailures({ quirks }: Cluster, group: TaskGroup, node: Node): (states.TaskFailure | undefined)[] {
  const host = { label: node.selinuxLabel, quirks }
  return group.Tasks.map((task) =>
    task.VolumeMounts?.length && !canMount(task) ? taskCannotMount(task) : driverFailure(task, group, host),
  )
}

/** The allocation with its tasks running, or failed if one of them cannot. Runs inside a write. */
export function runTasks(cluster: Cluster, allocation: Allocation, group: TaskGroup, node: Node): Allocation {
  const time = cluster.clock.now()
  const failures = taskFailures(cluster, group, node)
  const cause = failures.find(Boolean)
  const culprit = cause && group.Tasks[failures.indexOf(cause)]
  if (culprit) {
    const tasks = group.Tasks.map((task, position) => {
      const own = failures[position]
      if (own) return states.taskWithOwnFailure(task.Name, own, time)
      return states.taskWithFailedSibling(task, culprit.Name, time)
    })
    return failed(allocation, tasks, cause.hint)
  }

  const tasks = group.Tasks.map((task) => states.taskOnceStarted(task, time))
  if (pluginTasks(group).length > 0) scheduleProbe(cluster, allocation)
  return { ...allocation, clientStatus: 'running', clientDescription: 'Tasks are running', tasks }
}

function failed(allocation: Allocation, tasks: states.TaskState[], hint: string): Allocation {
  return { ...allocation, clientStatus: 'failed', clientDescription: 'Failed tasks', tasks, hint }
}
