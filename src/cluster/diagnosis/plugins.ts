// Why a plugin has no healthy controller, or no healthy copy on a node.
import { isLive } from '../../domain/allocations/allocation.ts'
import type { Job } from '../../domain/jobs/job.ts'
import { pluginTasks } from '../../domain/jobs/plugins.ts'
import type { NodeIdentity } from '../../domain/nodes/node.ts'
import { rolesOf, type PluginInstance, type PluginRole } from '../../domain/plugins/plugin.ts'
import { jobKey } from '../../domain/work.ts'
import type { Store } from '../../store/store.ts'
import { jobsRunning } from '../plugins/jobs.ts'
import { listed, type Advice } from './advice.ts'
import { evaluationTime } from './forecast.ts'

export interface PluginQuestion {
  pluginId: string
  role: PluginRole
  /** Where a node plugin is wanted. Without them, anywhere will do. */
  nodes?: readonly Pick<NodeIdentity, 'id' | 'name'>[]
}

export interface JobLookup {
  mayName(job: Job): boolean
  /** Why the job cannot be placed, if that is so. */
  blockOf(job: Job): Advice | undefined
}

export function jobsInRole(store: Store, { pluginId, role }: PluginQuestion): Job[] {
  const hasRole = ({ TaskGroups }: Job): boolean =>
    TaskGroups.flatMap(pluginTasks).some(({ id, type }) => id === pluginId && rolesOf(type).includes(role))
  return jobsRunning(store, pluginId).filter(hasRole)
}

export function adviceOnPlugin(store: Store, question: PluginQuestion, lookup: JobLookup): Advice {
  const { pluginId, role, nodes } = question
  const about = { plugin: pluginId, node: nodes?.[0]?.name }
  const isWanted = (nodeId: string): boolean => !nodes || nodes.some(({ id }) => id === nodeId)
  const unhealthy = store.instances
    .running(pluginId)
    .find((each) => each.role === role && !each.healthy && isWanted(each.nodeId))
  if (unhealthy) return adviceOnHealth(store, unhealthy)

  const lack = nodes
    ? `The plugin "${pluginId}" does not run on ${listed(nodes.map(({ name }) => name))}.`
    : `The plugin "${pluginId}" has no ${role === 'node' ? 'node plugin' : role} that runs.`
  const jobs = jobsInRole(store, question)
  const job = jobs.find(({ Stop }) => !Stop) ?? jobs[0]
  if (!job)
    return {
      remedy: `${lack} Run a job with a csi_plugin of the type "${role}", or PUT /_mock/plugins/${pluginId}.`,
      about,
    }

  const { remedy, ...rest } = adviceOnPluginJob(store, job, isWanted, lookup)
  const told = lookup.mayName(job)
    ? `Its job "${job.ID}" ${remedy}`
    : 'Its job is in another namespace: see GET /_mock/problems.'
  return { ...rest, remedy: `${lack} ${told}`, about }
}

function adviceOnHealth(store: Store, { pluginId, role, nodeId, problem }: PluginInstance): Advice {
  const node = store.nodes.get(nodeId)?.name
  const subject = `The ${role === 'node' ? 'plugin' : 'controller of the plugin'} "${pluginId}" on ${node}`
  const remedy = problem
    ? `${subject} is unhealthy: ${problem}. Check that the driver runs, and listens on its socket.`
    : `${subject} was reported unhealthy. Report it healthy with PUT /_mock/nodes/${node}/plugins/${pluginId} and "healthy": true.`
  return { remedy, about: { plugin: pluginId, node }, sharedCause: subject }
}

/** Why the plugin's job does not provide the plugin. The remedy continues a sentence that starts with the job's name. */
function adviceOnPluginJob(
  store: Store,
  job: Job,
  isWanted: (nodeId: string) => boolean,
  { blockOf }: JobLookup,
): Advice {
  const { allocations, work } = store
  if (job.Stop)
    return {
      remedy: 'is stopped. Run that again.',
      sharedCause: `stopped ${jobKey({ namespace: job.Namespace, jobId: job.ID })}`,
    }
  const all = allocations.wantedOf(job.Namespace, job.ID)
  const there = all.filter(({ nodeId }) => isWanted(nodeId))
  const isStarting = there.some(({ id }) => work.get('start', id) ?? work.get('probe', id))
  const block = blockOf(job)
  if (block)
    return { remedy: `is blocked. ${block.remedy}`, isUnderWay: block.isUnderWay, causedBy: block.causedBy ?? { job } }
  if (isStarting || evaluationTime(store, job) !== undefined) {
    return { remedy: 'is starting. Wait until the plugin is healthy.', isUnderWay: true }
  }

  const failed = there.find(({ clientStatus }) => clientStatus === 'failed')
  if (failed) return { remedy: `has failed. ${failed.hint}`, causedBy: { job } }
  const tasks = there.filter(isLive).flatMap((allocation) => allocation.tasks)
  if (tasks.some(({ restartAt }) => restartAt))
    return { remedy: 'has exited, and waits to restart.', causedBy: { job } }
  const probe = tasks
    .flatMap(({ events }) => events.at(-1) ?? [])
    .find(({ type }) => type === 'Plugin became unhealthy')
  const again = 'Mend that, and restart its allocation.'
  if (probe && 'message' in probe)
    return { remedy: `runs, and its probe failed (${probe.message}). ${again}`, causedBy: { job } }
  if (there.length > 0)
    return {
      remedy: `runs, and the plugin did not introduce itself: a fault or its "fail" option strikes. ${again}`,
      causedBy: { job },
    }
  const where = all.length > 0 ? `runs only on ${listed(all.map(({ nodeName }) => nodeName))}` : 'has no allocation'
  return {
    remedy: `${where}. Make it a system job whose datacenters, node pool and constraints take in every node that needs it.`,
  }
}
