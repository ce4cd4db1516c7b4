// A plugin's record is derived from the jobs that run it and from its instances. All but `forgetLeftovers`
// runs inside a write.
import { isDeepStrictEqual } from 'node:util'
import type { Job } from '../../domain/jobs/job.ts'
import { pluginIdsOf, pluginTasks } from '../../domain/jobs/plugins.ts'
import { rolesOf, type Plugin, type PluginJob, type PluginRole } from '../../domain/plugins/plugin.ts'
import { addTo } from '../../lang/collections.ts'
import type { Store } from '../../store/store.ts'
import type { Cluster } from '../cluster.ts'

/**
 * Makes the plugins of this version of a job expect what it says. As on Nomad, what other versions left with another
 * plugin or role stays. With `isRegistration`, a plugin appears even while nothing is expected of it.
 */
export function recountJob(cluster: Cluster, job: Job, { isRegistration = false } = {}): void {
  for (const id of new Set(pluginIdsOf(job))) {
    const plugin = cluster.store.plugins.get(id)
    const before = plugin?.jobs.filter((entry) => runs(job, id, entry)) ?? []
    // A system job is listed from its first allocation on.
    const isListed = job.Type !== 'system' || before.length > 0
    const entries = entriesOf(cluster.store, id, job).filter(({ expected }) => isListed || expected > 0)
    const isSame = plugin !== undefined && isDeepStrictEqual(before, entries)
    // Registering or stopping its job raises a plugin's index, even if no count changes.
    if (isSame && !isRegistration && !job.Stop) continue
    save(cluster, withEntries(plugin ?? newPlugin(id, cluster.clock.now()), job, entries), isRegistration || isSame)
  }
}

export function forgetJob(cluster: Cluster, job: Job): void {
  for (const id of new Set(pluginIdsOf(job))) {
    const plugin = cluster.store.plugins.get(id)
    if (!plugin) continue
    const places = [...(plugin.vacated ?? []), ...plugin.jobs.filter((entry) => runs(job, id, entry))]
    const vacated = new Map(places.map(({ namespace, role }) => [`${role} ${namespace}`, { namespace, role }]))
    save(cluster, { ...withEntries(plugin, job, []), vacated: [...vacated.values()] }, false)
  }
}

/** Stops expecting jobs that are gone, or that no longer run the plugin in that role. Nomad itself never does. */
export function forgetLeftovers(cluster: Cluster, id: string): void {
  const { store } = cluster
  const plugin = store.plugins.get(id)
  if (!plugin) return
  const jobs = plugin.jobs.filter((entry) => {
    const job = store.jobs.get(entry.namespace, entry.id)
    return job && runs(job, id, entry)
  })
  if (jobs.length === plugin.jobs.length) return
  store.ledger.write('JobDeregistered', () => save(cluster, { ...plugin, jobs }, false))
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
      addTo(expected, role, job.Type === 'system' ? countExpected(store, job, group.Name) : group.Count)
    }
  }
  return [...expected].map(([role, count]) => ({ namespace, id, role, expected: count }))
}

/** The allocations that are wanted, but for those that are `unknown`. */
function countExpected({ allocations, summaries }: Store, { Namespace, ID }: Job, group: string): number {
  const anyUnknown = summaries.get(Namespace, ID)?.groups.some(({ unknown }) => unknown > 0)
  if (!anyUnknown) return allocations.countWanted(Namespace, ID, group)
  return allocations.wantedOf(Namespace, ID).filter((each) => each.group === group && each.clientStatus !== 'unknown')
    .length
}

/** Whether the entry stands for this job, in a role that this version of it has. */
function runs(job: Job, pluginId: string, { namespace, id, role }: PluginJob): boolean {
  if (namespace !== job.Namespace || id !== job.ID) return false
  return job.TaskGroups.flatMap(pluginTasks).some((task) => task.id === pluginId && rolesOf(task.type).includes(role))
}

function withEntries(plugin: Plugin, job: Job, entries: PluginJob[]): Plugin {
  return { ...plugin, jobs: [...plugin.jobs.filter((entry) => !runs(job, plugin.id, entry)), ...entries] }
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
