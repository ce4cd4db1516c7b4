// Plugins and node reports that a test arranges directly. A plugin is still run by system jobs, written for it here.
import { DEFAULT_NAMESPACE } from '../../domain/acl/records.ts'
import { buildJob } from '../../domain/jobs/canonical.ts'
import type { Job } from '../../domain/jobs/job.ts'
import { pluginTasks, type PluginTask } from '../../domain/jobs/plugins.ts'
import { simulationOptions } from '../../domain/jobs/simulation.ts'
import type { Node } from '../../domain/nodes/node.ts'
import { ALL_POOLS, DEFAULT_POOL } from '../../domain/nodes/pool.ts'
import { pluginOptionFields, requireSmallOptions } from '../../domain/plugins/options.ts'
import type { PluginInstance } from '../../domain/plugins/plugin.ts'
import type { ProfileName } from '../../domain/plugins/profiles/index.ts'
import { emptyName, noSuch } from '../../domain/refusals/control.ts'
import { bool, nullable, object, oneOf, optional, record, string, type Of } from '../../lang/shape/shape.ts'
import type { Cluster } from '../cluster.ts'
import { checkJobLimits } from '../jobs/limits.ts'
import { registerJob, stopJob } from '../jobs/jobs.ts'
import { forgetLeftovers } from './counts.ts'
import { saveInstances } from './instances.ts'
import { jobsRunning } from './jobs.ts'

const COMMAND = 'csi-sim'
const jobIdOf = (id: string, type: PluginTask['type']): string => `plugin-${id}-${type}`

const TASK_TYPES = {
  monolith: ['monolith'],
  split: ['controller', 'node'],
  node: ['node'],
} satisfies Record<string, PluginTask['type'][]>

export const pluginSpecShape = object({
  type: optional(
    oneOf(['monolith', 'split', 'node']),
    'split runs controllers apart; node has none. Default: monolith',
  ),
  ...pluginOptionFields,
  // Plain text, since it goes into the job's CSI_SIM, where every read of the job redacts it.
  requiredSecrets: optional(record(string), pluginOptionFields.requiredSecrets.description),
})
export type PluginSpec = Of<typeof pluginSpecShape>

export const nodeReportShape = object({
  healthy: optional(bool),
  externalId: optional(string, "The plugin's own name for the node, which CSI calls carry"),
  topology: optional(nullable(record(string)), 'The segments that the node is in'),
})
/** What is left out stays as it was. */
export type NodeReport = Of<typeof nodeReportShape>

/** Runs the plugin on every node, present and future, in place of whatever jobs ran it before. */
export async function putPlugin(cluster: Cluster, id: string, spec: PluginSpec): Promise<void> {
  if (!id) throw emptyName("plugin's ID")
  const { type = 'monolith', ...options } = spec
  requireSmallOptions(options)
  const jobs = TASK_TYPES[type].map((taskType) => pluginJob(cluster, id, taskType, JSON.stringify(options)))
  for (const job of jobs) checkJobLimits(cluster.store, job)
  await runPlugin(cluster, id, jobs)
}

/** Has these jobs run the plugin, and no others. */
export async function runPlugin(cluster: Cluster, id: string, jobs: readonly Job[]): Promise<void> {
  forgetLeftovers(cluster, id)
  const earlier = jobsRunning(cluster.store, id)
  const isKept = ({ Namespace, ID }: Job): boolean =>
    Namespace === DEFAULT_NAMESPACE && jobs.some((job) => job.ID === ID)
  // A plugin remembers that it once had a controller, so one of another type starts from nothing.
  if (!earlier.every(isKept)) {
    purge(cluster, earlier)
    await cluster.backgroundWork()
  }
  // With the same options as before nothing starts again, so reports of ill health have to be withdrawn here.
  const ailing = cluster.store.instances.running(id).filter(({ healthy }) => !healthy)
  saveInstances(
    cluster,
    ailing.map((instance) => ({ ...instance, healthy: true })),
  )
  for (const job of jobs) registerJob(cluster, job)
}

/** Runs the plugin with this profile. One that has it already keeps its other options. */
export async function ensureProfile(cluster: Cluster, id: string, profile: ProfileName): Promise<void> {
  const tasks = jobsRunning(cluster.store, id).flatMap(({ TaskGroups }) => TaskGroups.flatMap(pluginTasks))
  const hasIt = tasks.some(
    (plugin) => plugin.id === id && (simulationOptions(plugin.task).profile ?? 'sim') === profile,
  )
  if (!hasIt) await putPlugin(cluster, id, { profile })
}

/** Whether the emulator wrote the job, for a plugin that a test asked for. */
export function isManagedPluginJob({ Namespace, ID, TaskGroups }: Job): boolean {
  return (
    Namespace === DEFAULT_NAMESPACE &&
    TaskGroups.flatMap(pluginTasks).some(
      ({ id, type, task }) => ID === jobIdOf(id, type) && task.Config?.command === COMMAND,
    )
  )
}

/** Keeps the plugins on every node, once there is one outside the default pool. */
export function spreadPlugins(cluster: Cluster): void {
  for (const job of cluster.store.jobs.systemJobs()) {
    if (job.NodePool === DEFAULT_POOL && !job.Stop && isManagedPluginJob(job))
      registerJob(cluster, { ...job, NodePool: ALL_POOLS })
  }
}

/** Purges the jobs that run the plugin. Its storage stays. */
export function deletePlugin(cluster: Cluster, id: string): void {
  const known = cluster.store.plugins.list().map((plugin) => plugin.id)
  forgetLeftovers(cluster, id)
  const jobs = jobsRunning(cluster.store, id)
  if (jobs.length === 0 && !known.includes(id)) throw noSuch('plugin', id, known)
  purge(cluster, jobs)
}

function purge(cluster: Cluster, jobs: readonly Job[]): void {
  for (const { Namespace, ID } of jobs) stopJob(cluster, Namespace, ID, { purge: true })
}

/** Changes what a node says of its node plugin, or of its controller if that is all it runs. */
export function reportPlugin(cluster: Cluster, node: Node, id: string, report: NodeReport): PluginInstance {
  const running = cluster.store.instances.onNode(node.id).filter((instance) => instance.running)
  const instance = running.findLast(({ pluginId }) => pluginId === id)
  if (!instance) throw noSuch(`plugin on ${node.name}`, id, [...new Set(running.map(({ pluginId }) => pluginId))])

  requireSmallOptions(report)
  const { healthy = instance.healthy, externalId, topology = instance.topology } = report
  const externalNodeId = externalId || instance.externalNodeId
  const reported = { ...instance, healthy, externalNodeId, topology, updateTime: cluster.clock.now() }
  saveInstances(cluster, [reported])
  return reported
}

export function pluginJob(
  { region, store }: Cluster,
  id: string,
  type: PluginTask['type'],
  options: string,
  placement = {},
): Job {
  const task = {
    Name: 'plugin',
    Driver: 'raw_exec',
    Config: { command: COMMAND },
    Env: { CSI_SIM: options, CSI_NODE: '${node.unique.name}', CSI_DIR: `${type}/${id}` },
    CSIPluginConfig: { ID: id, Type: type },
    Resources: { CPU: 20, MemoryMB: 256 },
  }
  const TaskGroups = [{ Name: 'csi', Tasks: [task] }]
  const NodePool = store.nodes.anyOutside(DEFAULT_POOL) ? ALL_POOLS : DEFAULT_POOL
  const fields = { ID: jobIdOf(id, type), Type: 'system', NodePool, Datacenters: ['*'], TaskGroups, ...placement }
  return buildJob(fields, { namespace: DEFAULT_NAMESPACE, region })
}
