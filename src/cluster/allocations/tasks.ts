// How an allocation's tasks fare once the question of its volumes is settled.
import { isLive, type Allocation } from '../../domain/allocations/allocation.ts'
import * as states from '../../domain/allocations/task-states.ts'
import type { TaskGroup } from '../../domain/jobs/job.ts'
import { canMount } from '../../domain/jobs/mounts.ts'
import { pluginTasks } from '../../domain/jobs/plugins.ts'
import { driverFailure } from '../../domain/jobs/selinux.ts'
import type { Node } from '../../domain/nodes/node.ts'
import type { Refusal } from '../../domain/refusal.ts'
import { SETUP_FAILED, taskCannotMount } from '../../domain/refusals/claims.ts'
import type { Cluster } from '../cluster.ts'
import { launch, type Launch } from '../plugins/instances.ts'

export function withSetupFailure(allocation: Allocation, group: TaskGroup, cause: Refusal, now: number): Allocation {
  const tasks = group.Tasks.map(({ Name }) => states.taskWithSetupFailure(Name, SETUP_FAILED + cause.message, now))
  return failed(allocation, tasks, cause.hint)
}

/** How each plugin of a group started, by the name of its task. */
export type Launches = ReadonlyMap<string, Launch>

/** Starts the group's plugins in the driver, unless one of its tasks cannot run. */
export async function launchPlugins(cluster: Cluster, allocation: Allocation, group: TaskGroup): Promise<Launches> {
  const launches = new Map<string, Launch>()
  for (const plugin of pluginTasks(group)) {
    const node = cluster.store.nodes.get(allocation.nodeId)
    const current = cluster.store.allocations.get(allocation.id)
    if (!node || !current || !isLive(current) || taskFailures(cluster, group, node).some(Boolean)) break
    launches.set(plugin.task.Name, await launch(cluster, plugin, allocation, node))
  }
  return launches
}

function taskFailures({ quirks }: Cluster, group: TaskGroup, node: Node): (states.TaskFailure | undefined)[] {
  const host = { label: node.selinuxLabel, quirks }
  return group.Tasks.map((task) =>
    task.VolumeMounts?.length && !canMount(task) ? taskCannotMount(task) : driverFailure(task, group, host),
  )
}

/** The allocation with its tasks running, or failed if one of them cannot. */
export function runTasks(
  cluster: Cluster,
  allocation: Allocation,
  group: TaskGroup,
  node: Node,
  launches: Launches,
): Allocation {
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

  const plugins = pluginTasks(group)
  const tasks = group.Tasks.map((task) => {
    const started = states.taskOnceStarted(task, time)
    const plugin = plugins.find((candidate) => candidate.task === task)
    if (!plugin) return started
    const probeFailure = launches.get(task.Name)?.probeFailure
    const health: states.TaskEvent = probeFailure
      ? { type: 'Plugin became unhealthy', message: `Error: CSI plugin failed probe: ${probeFailure}`, time }
      : { type: 'Plugin became healthy', message: `plugin: ${plugin.id}`, time }
    return states.withTaskEvents(started, health)
  })
  return { ...allocation, clientStatus: 'running', clientDescription: 'Tasks are running', tasks }
}

function failed(allocation: Allocation, tasks: states.TaskState[], hint: string): Allocation {
  return { ...allocation, clientStatus: 'failed', clientDescription: 'Failed tasks', tasks, hint }
}
