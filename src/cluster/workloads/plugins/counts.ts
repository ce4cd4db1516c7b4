// A plugin's record is derived from the jobs that run it and from its instances. All of this runs inside a write.
import { isDeepStrictEqual } from 'node:util'
import { runsOnEveryNode, type Job } from '../../../domain/job/job.ts'
import { pluginIdsOf, pluginTasks } from '../../../domain/job/plugins.ts'
import { rolesOf, type Plugin, type PluginJob, type PluginRole } from '../../../domain/plugins/plugin.ts'
import { addTo } from '../../../lang/collections.ts'
import type { Store } from '../../../store/store.ts'
import type { Cluster } from '../../cluster.ts'

interface Occasion {
  /** The version before, whose plugins the job may have dropped. */
  previous?: Job
  /** A plugin appears with its job, even while nothing is expected of it. */
  isRegistration?: boolean
}

/** Brings up to date what the job's plugins expect of it. */
export function recountJob(cluster: Cluster, job: Job, { previous, isRegistration = false }: Occasion = {}): void {
  const current = pluginIdsOf(job)
  for (const id of new Set([...current, ...(previous ? pluginIdsOf(previous) : [])])) {
    const keep = isRegistration && current.includes(id)
    const plugin = cluster.store.plugins.get(id)
    const before = plugin?.jobs.filter((entry) => isOf(job, entry)) ?? []
    // A system job is listed from its first allocation on.
    const entries = entriesOf(cluster.store, id, job).filter(({ expected }) => expected > 0 || before.length > 0)
    if (plugin && isDeepStrictEqual(before, entries)) continue
    save(cluster, withEntries(plugin ?? newPlugin(id, cluster.clock.now()), job, entries), keep)
  }
}

export function forgetJob(cluster: Cluster, job: Job): void {
  for (const id of new Set(pluginIdsOf(job))) {
    const plugin = cluster.store.plugins.get(id)
    if (plugin) save(cluster, withEntries(plugin, job, []), false)
  }
}

/** To be called once a plugin's instances have changed. */
export function recountInstances(cluster: Cluster, id: string): void {
  const plugin = cluster.store.plugins.get(id)
  if (plugin) save(cluster, plugin, false)
}

/** A system job is expected wherever it was placed. Any other is expected `Count` times, even once it is stopped. */
function entriesOf(store: Store, pluginId: string, job: Job): PluginJob[] {
  const { Namespace: namespace, ID: id } = job
  const expected = new Map<PluginRole, number>()
  for (const group of job.TaskGroups) {
    const tasks = pluginTasks(group).filter((task) => task.id === pluginId)
    for (const role of tasks.flatMap(({ type }) => rolesOf(type))) {
      addTo(
        expected,
        role,
        runsOnEveryNode(job) ? store.allocations.countWanted(namespace, id, group.Name) : group.Count,
      )
    }
  }
  return [...expected].map(([role, count]) => ({ namespace, id, role, expected: count }))
}

function isOf(job: Job, entry: PluginJob): boolean {
  return entry.namespace === job.Namespace && entry.id === job.ID
}

function withEntries(plugin: Plugin, job: Job, entries: PluginJob[]): Plugin {
  return { ...plugin, jobs: [...plugin.jobs.filter((entry) => !isOf(job, entry)), ...entries] }
}

/** A plugin of which nothing runs and nothing is expected is gone, whatever volumes it has. */
function save({ store, clock }: Cluster, plugin: Plugin, keep: boolean): void {
  const counted = withCounts(store, plugin)
  const isEmpty = counted.controllersExpected + counted.nodesExpected === 0 && !store.instances.anyRunning(plugin.id)
  if (keep || !isEmpty) store.plugins.put({ ...counted, modifyTime: clock.now() })
  else if (plugin.createIndex > 0) store.plugins.delete(counted)
}

function withCounts(store: Store, plugin: Plugin): Plugin {
  const { id, jobs } = plugin
  const [controller, node] = (['controller', 'node'] as const).map((role) => {
    const instance = store.instances.best(id, role)
    return instance?.running ? instance : undefined
  })
  const expected = (role: PluginRole): number =>
    jobs.reduce((sum, job) => sum + (job.role === role ? job.expected : 0), 0)
  const { provider, version } = controller ?? node ?? plugin
  return {
    ...plugin,
    provider,
    version,
    controller: controller ?? null,
    controllerRequired: controller ? controller.capabilities.length > 0 : plugin.controllerRequired,
    controllersHealthy: store.instances.countHealthy(id, 'controller'),
    controllersExpected: expected('controller'),
    nodesHealthy: store.instances.countHealthy(id, 'node'),
    nodesExpected: expected('node'),
  }
}

function newPlugin(id: string, now: number): Plugin {
  const counts = { controllersHealthy: 0, controllersExpected: 0, nodesHealthy: 0, nodesExpected: 0 }
  const stamps = { createTime: now, modifyTime: now, createIndex: 0, modifyIndex: 0 }
  return { id, provider: '', version: '', controllerRequired: false, controller: null, jobs: [], ...counts, ...stamps }
}
