// A plugin's task runs first. Then its node probes it, and only if it answers does Nomad list it.
import { isLive, type Allocation, type AllocationChange } from '../../domain/allocations/allocation.ts'
import { groupOf } from '../../domain/allocations/group.ts'
import { withTaskEvents, type TaskEvent, type TaskState } from '../../domain/allocations/task-states.ts'
import { strategyOf } from '../../domain/deployments/deployment.ts'
import { SECOND } from '../../domain/jobs/blocks/fields.ts'
import { pluginTasks } from '../../domain/jobs/plugins.ts'
import type { PluginInstance } from '../../domain/plugins/plugin.ts'
import { millisOf } from '../../lang/duration.ts'
import type { Store } from '../../store/store.ts'
import { describeAllocation } from '../allocations/describe.ts'
import type { Cluster } from '../cluster.ts'
import { saveAllocations } from '../jobs/progress.ts'
import { jobOf, jobReader } from '../jobs/versions.ts'
import { loopOfAllocation } from '../work/loops.ts'
import { schedule, scheduleAfter, type Step } from '../work/queue.ts'
import { launch, saveInstances, type Launch } from './instances.ts'

interface Probe {
  allocationId: string
  /** By the name of the task. */
  launches: Map<string, Launch & { pluginId: string }>
}

/** How long Nomad takes to list a plugin that has started. */
const LISTED_AFTER = 10 * SECOND

/** For an allocation whose plugin tasks have started. Runs inside a write. */
export function scheduleProbe(cluster: Cluster, allocation: Allocation): void {
  const { id, deploymentId } = allocation
  const strategy =
    cluster.lag > 0 && deploymentId ? strategyOf(groupOf(jobOf(cluster.store, allocation), allocation)) : undefined
  if (!strategy || strategy.MinHealthyTime >= LISTED_AFTER) return schedule(cluster, 'probe', id)
  // A deployment that waits less than that succeeds first. It does so one lag after the allocation's verdict.
  scheduleAfter(cluster, 'probe', id, millisOf(strategy.MinHealthyTime) + 2 * cluster.lag)
}

/** A node shows one instance of a plugin in each role. When that stops, another task there that runs the same takes over. */
export function probeSuccessor(cluster: Cluster, { pluginId, role, nodeId }: PluginInstance): void {
  const { store } = cluster
  const jobs = store.plugins.get(pluginId)?.jobs.filter((job) => job.role === role) ?? []
  const successor = store.allocations.onNode(nodeId).findLast((allocation) => {
    const runsPlugin = jobs.some(({ namespace, id }) => namespace === allocation.namespace && id === allocation.jobId)
    return runsPlugin && isLive(allocation) && allocation.clientStatus === 'running'
  })
  if (successor) schedule(cluster, 'probe', successor.id)
}

export const probes: Step = {
  run(cluster, due) {
    const readJob = jobReader(cluster.store)
    for (const work of due) cluster.spawn({ takes: [work], run: () => probe(cluster, work.subject, readJob), report })
  },

  describe: (store, id) => `probe the plugin of ${describeAllocation(store, id)}`,
  loopOf: (store, id) => loopOfAllocation('probe', store, id),
}

/** The allocation may have been stopped, purged or lost since the probe was asked for. */
function stillRunning(store: Store, id: string): Allocation | undefined {
  const allocation = store.allocations.get(id)
  const isUp = allocation?.clientStatus === 'running' && store.nodes.get(allocation.nodeId)?.status === 'ready'
  return isUp && isLive(allocation) ? allocation : undefined
}

async function probe(cluster: Cluster, allocationId: string, readJob: ReturnType<typeof jobReader>): Promise<Probe> {
  const launches: Probe['launches'] = new Map()
  const allocation = stillRunning(cluster.store, allocationId)
  const node = allocation && cluster.store.nodes.get(allocation.nodeId)
  if (!node) return { allocationId, launches }
  for (const plugin of pluginTasks(groupOf(readJob(allocation), allocation))) {
    if (!allocation.tasks.some(({ name, state }) => name === plugin.task.Name && state === 'running')) continue
    launches.set(plugin.task.Name, { ...(await launch(cluster, plugin, allocation, node)), pluginId: plugin.id })
  }
  return { allocationId, launches }
}

function report(cluster: Cluster, results: Probe[]): void {
  const { store, clock } = cluster
  const changes: AllocationChange[] = []
  const instances: PluginInstance[] = []
  const isVacant = ({ pluginId, role, nodeId }: PluginInstance): boolean =>
    !store.instances.get(pluginId, role, nodeId)?.running

  store.ledger.write('AllocationUpdated', () => {
    for (const { allocationId, launches } of results) {
      const before = stillRunning(store, allocationId)
      if (!before) continue
      const tasks = before.tasks.map((task) => {
        const launched = launches.get(task.name)
        if (!launched) return task
        const isSuccessor = wasProbed(task)
        instances.push(...launched.instances.filter((instance) => !isSuccessor || isVacant(instance)))
        return isSuccessor ? task : withTaskEvents(task, healthEvent(launched, clock.now()))
      })
      if (tasks.some((task, at) => task !== before.tasks[at])) changes.push({ before, after: { ...before, tasks } })
    }
    saveAllocations(cluster, changes)
  })
  saveInstances(cluster, instances)
}

function wasProbed({ events }: TaskState): boolean {
  return events.findLast(({ type }) => type === 'Started' || type.startsWith('Plugin became'))?.type !== 'Started'
}

function healthEvent({ probeFailure, pluginId }: Launch & { pluginId: string }, time: number): TaskEvent {
  return probeFailure
    ? { type: 'Plugin became unhealthy', message: `Error: CSI plugin failed probe: ${probeFailure}`, time }
    : { type: 'Plugin became healthy', message: `plugin: ${pluginId}`, time }
}
