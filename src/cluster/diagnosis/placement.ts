// Why a job finds no node. Nomad counts every node's first obstacle; the cause is that of the nodes that got furthest.
import type { Allocation } from '../../domain/allocations/allocation.ts'
import { isOfVersion, type Deployment } from '../../domain/deployments/deployment.ts'
import type { Evaluation } from '../../domain/evaluations/evaluation.ts'
import type { Job, TaskGroup } from '../../domain/jobs/job.ts'
import type { Refusal } from '../../domain/refusal.ts'
import { noNodes, type Cause, type Obstacle } from '../../domain/refusals/placement.ts'
import { groupBy } from '../../lang/collections.ts'
import { nearest } from '../../lang/suggest.ts'
import type { Store } from '../../store/store.ts'
import type { Cluster } from '../cluster.ts'
import { jobOf } from '../jobs/versions.ts'
import { planJob } from '../scheduler/plan.ts'
import type { Advice } from './advice.ts'
import { isRoomComing } from './forecast.ts'
import { adviceOnClaim, adviceOnFullNodes, adviceOnHostWriter } from './holders.ts'
import { adviceOnConstraints, adviceOnDistinct, adviceOnScope, obstacleInWords } from './nodes.ts'
import { adviceOnPlugin, jobsInRole, type PluginQuestion } from './plugins.ts'
import * as volumes from './volumes.ts'

export interface DiagnosisContext {
  cluster: Cluster
  /** Set for a hint, which with ACLs may name nothing of any other namespace. */
  namespace?: string
  /** The jobs whose diagnosis has led to this one. Plugins' jobs can wait for each other. */
  chain?: readonly Job[]
}

export interface Diagnosis extends Advice {
  group: string
  /** Nomad's own words, with names for IDs. */
  reason: string
}

/** Orders the obstacles that one of the scheduler's checks can meet. Any other kind comes after these. */
const NODE_CHECK_ORDER: readonly (Cause['kind'] | undefined)[] = [
  'constraint',
  'missing host volume',
  'node plugin',
  'topology',
  'node full',
]
const SHOWN_REASONS = 3

/** One for each group that the plan has no room for. */
export function diagnose(context: DiagnosisContext, job: Job, obstacles: readonly Obstacle[]): Diagnosis[] {
  return [...groupBy(obstacles, ({ group }) => group)].flatMap(([group, tried]) => {
    if (!group) return []
    const furthest = furthestOf(tried)
    const reason = `${[...new Set(furthest.map(obstacleInWords))].slice(0, SHOWN_REASONS).join('; ')}.`
    return { group: group.Name, reason, ...adviceOn(context, { job, group, tried }, furthest) }
  })
}

export function hintOnObstacles(cluster: Cluster, job: Job, obstacles: readonly Obstacle[]): string {
  const diagnoses = diagnose({ cluster, namespace: job.Namespace }, job, obstacles)
  return [...new Set(diagnoses.map(({ remedy }) => remedy))].join(' ')
}

/** What the evaluation met may be there by now, so the hint comes from a new plan. */
export function evaluationHint(cluster: Cluster, { namespace, jobId, outcomes = [] }: Evaluation): string | undefined {
  // A system job's group that had no node to try has neither a failure nor updates.
  const job = outcomes.some(({ failure, updates }) => failure ?? !updates) && cluster.store.jobs.get(namespace, jobId)
  return (job && hintOnObstacles(cluster, job, obstaclesNow(cluster, job))) || undefined
}

export function obstaclesNow(cluster: Cluster, job: Job): Obstacle[] {
  if (job.Stop) return []
  // A failed deployment holds its version back, and so hides what that would run into.
  const planned = failedDeploymentOf(cluster.store, job) ? { ...job, Version: job.Version + 1 } : job
  const { obstacles, outcomes } = planJob(cluster, planned)
  const untried = new Set(outcomes.filter(({ updates }) => !updates).map(({ group }) => group))
  return [...obstacles, ...job.TaskGroups.filter(({ Name, Count }) => Count > 0 && untried.has(Name)).map(noNodes)]
}

export function failedDeploymentOf({ deployments }: Store, job: Job): Deployment | undefined {
  const latest = deployments.latestOf(job.Namespace, job.ID)
  return latest?.status === 'failed' && isOfVersion(latest, job) ? latest : undefined
}

function furthestOf(tried: [Obstacle, ...Obstacle[]]): [Obstacle, ...Obstacle[]] {
  const progressOf = ({ attempt, cause }: Obstacle): number => {
    const within = NODE_CHECK_ORDER.indexOf(cause?.kind)
    return (
      (attempt?.check ?? Infinity) + (within < 0 ? NODE_CHECK_ORDER.length : within) / (NODE_CHECK_ORDER.length + 1)
    )
  }
  const most = tried.reduce((best, obstacle) => Math.max(best, progressOf(obstacle)), 0)
  return groupBy(tried, progressOf).get(most) ?? tried
}

interface Request {
  job: Job
  group: TaskGroup
  tried: readonly Obstacle[]
}

function adviceOn(
  context: DiagnosisContext,
  { job, group, tried }: Request,
  furthest: [Obstacle, ...Obstacle[]],
): Advice {
  const { cluster } = context
  const { store } = cluster
  const [{ cause }] = furthest
  const nodes = furthest.flatMap(({ attempt }) => attempt?.node ?? [])
  switch (cause?.kind) {
    case 'no nodes':
      return adviceOnScope(store, job)
    case 'constraint':
      return adviceOnConstraints(store, job, group, furthest)
    case 'distinct':
      return adviceOnDistinct(store, job, furthest, tried)
    case 'missing volume':
      return volumes.adviceOnMissingVolume(store, job, group, cause.id, seesAllNamespaces(context))
    case 'missing host volume':
      return volumes.adviceOnMissingHostVolume(store, job, group, cause.name, tried)
    case 'sticky claim':
      return volumes.adviceOnStickyClaim(store, job, group, tried)
    case 'topology':
      return volumes.adviceOnTopology(store, job, cause.volume, tried)
    case 'node plugin':
      return askAboutPlugin(context, { pluginId: cause.pluginId, role: 'node', nodes })
    case 'controller':
      return askAboutPlugin(context, { pluginId: cause.pluginId, role: 'controller' })
    case 'claim':
      return adviceOnClaim(cluster, cause.claim, job)
    case 'host writer':
      return adviceOnHostWriter(cluster, job, cause.volume)
    case 'node full':
      return adviceOnFullNodes(cluster, cause.pluginId, nodes)
    case undefined: {
      const [{ volume, field }] = furthest
      const hints = new Set(furthest.map(({ hint }) => hint))
      const isUnderWay = furthest.some(
        (each) => each.isUnderWay ?? (each.shortage && isRoomComing(cluster, each.shortage)),
      )
      const about = { volume, node: nodes[0]?.name, field }
      return { remedy: [...hints].slice(0, SHOWN_REASONS).join(' '), about, isUnderWay }
    }
  }
}

/** For an allocation that is placed, and may not have its claims yet. */
export function adviceOnWait(context: DiagnosisContext, allocation: Allocation, { cause }: Obstacle): Advice {
  const { cluster } = context
  if (cause?.kind === 'claim') return adviceOnClaim(cluster, cause.claim, jobOf(cluster.store, allocation), allocation)
  const pluginId = cause && 'pluginId' in cause ? cause.pluginId : ''
  const nodes = [{ id: allocation.nodeId, name: allocation.nodeName }]
  return askAboutPlugin(
    context,
    cause?.kind === 'controller' ? { pluginId, role: 'controller' } : { pluginId, role: 'node', nodes },
  )
}

/** For a request that is refused because the plugin has no controller. Where a job should be running one, the hint says why not. */
export function withControllerHint(
  cluster: Cluster,
  { namespace = '', pluginId }: { namespace?: string; pluginId: string },
  refusal: Refusal,
): Refusal {
  const question = { pluginId, role: 'controller' } as const
  const { instances, plugins } = cluster.store
  const known = plugins.list().map(({ id }) => id)
  const guess = pluginId && !known.includes(pluginId) && nearest(pluginId, known)
  if (guess) return refusal.withHint(`${refusal.hint} Or did you mean "${guess}"?`)
  if (instances.countHealthy(pluginId, 'controller') > 0 || jobsInRole(cluster.store, question).length === 0)
    return refusal
  return refusal.withHint(askAboutPlugin({ cluster, namespace }, question).remedy)
}

export function askAboutPlugin(context: DiagnosisContext, question: PluginQuestion): Advice {
  const { cluster, namespace, chain = [] } = context
  return adviceOnPlugin(cluster.store, question, {
    mayName: ({ Namespace }) => seesAllNamespaces(context) || Namespace === namespace,
    blockOf(job) {
      if (chain.some(({ Namespace, ID }) => Namespace === job.Namespace && ID === job.ID)) return undefined
      return diagnose({ ...context, chain: [...chain, job] }, job, obstaclesNow(cluster, job))[0]
    },
  })
}

function seesAllNamespaces({ cluster, namespace }: DiagnosisContext): boolean {
  return namespace === undefined || !cluster.acl.enabled
}
