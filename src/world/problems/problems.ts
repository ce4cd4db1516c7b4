// What needs attention in a world now: each thing by name, with its reason and the way out.
import { waitOf } from '../../cluster/claims/admit.ts'
import type { Cluster } from '../../cluster/cluster.ts'
import { deploymentHint } from '../../cluster/deployments/hints.ts'
import { jobOf } from '../../cluster/jobs/versions.ts'
import { planJob } from '../../cluster/scheduler/plan.ts'
import { subjectsOf } from '../../cluster/work/queue.ts'
import { allocationName, type Allocation } from '../../domain/allocations/allocation.ts'
import { groupOf } from '../../domain/allocations/group.ts'
import { rescheduleTime } from '../../domain/allocations/reschedule.ts'
import type { Job } from '../../domain/jobs/job.ts'
import { CsiError } from '../../domain/plugins/grpc.ts'
import * as words from '../../domain/refusals/problems.ts'
import type { Explanation } from '../../domain/refusals/problems.ts'
import { claimKey, type Work, type WorkKind } from '../../domain/work.ts'
import type { Store } from '../../store/store.ts'
import { findLeaks } from '../disks.ts'
import type { World } from '../world.ts'
import type { Problem } from './shape.ts'

/** An explanation may take a whole plan, so only those that are shown are worked out. */
interface Finding extends Omit<Problem, keyof Explanation> {
  explain(): Explanation
}

/** Causes come before their effects: a stuck claim before the job that it blocks. */
export async function problemsOf(world: World): Promise<Problem[]> {
  const { cluster } = world
  const { store } = cluster
  const leaked = await leaks(world)
  const findings = [
    ...stuckClaims(store),
    ...blockedJobs(cluster),
    ...waitingAllocations(store),
    ...failedAllocations(store),
    ...stalledDeployments(store),
    ...leaked,
  ]
  return findings.map(({ explain, ...finding }) => ({ ...finding, ...explain() }))
}

function stuckClaims(store: Store): Finding[] {
  return store.claims.inState('stuck').map((claim) => ({
    kind: 'stuck claim',
    id: `${claim.allocationId} ${claim.volumeId}`,
    name: claim.volumeId,
    volume: claim.volumeId,
    namespace: claim.namespace,
    explain: () => words.stuckClaim(claim, store.work.get('release', claimKey(claim))?.dueAt ?? undefined),
  }))
}

/** A system job that finds no node gets no blocked evaluation. */
function blockedJobs(cluster: Cluster): Finding[] {
  const { jobs, evaluations, allocations } = cluster.store
  const isNowhere = ({ Stop, Namespace, ID, TaskGroups }: Job): boolean =>
    !Stop &&
    !evaluations.anyUnfinished(Namespace, ID) &&
    TaskGroups.some(({ Name, Count }) => Count > 0 && allocations.countWanted(Namespace, ID, Name) === 0)
  const blocked = [
    ...evaluations.blocked().map(({ namespace, jobId }) => [namespace, jobId] as const),
    ...jobs
      .systemJobs()
      .filter(isNowhere)
      .map(({ Namespace, ID }) => [Namespace, ID] as const),
  ]
  return blocked.map(([namespace, name]) => ({
    kind: 'blocked job',
    id: `${namespace} ${name}`,
    name,
    namespace,
    job: name,
    explain() {
      // What the evaluation met may have changed since, as when another job has the volume by now.
      const job = jobs.get(namespace, name)
      return words.blockedJob(job && planJob(cluster, job))
    },
  }))
}

function waitingAllocations(store: Store): Finding[] {
  const withWork = (kind: WorkKind, state: Work['state']): Allocation[] =>
    store.allocations.among(subjectsOf(store.work.ofKind(kind).filter((work) => work.state === state)))
  const restarting = withWork('task timer', 'scheduled').filter(({ tasks }) =>
    tasks.some(({ restartAt }) => restartAt !== undefined),
  )
  const kind = 'waiting allocation'
  return [
    ...findingsOf(kind, withWork('wait', 'asleep'), (each) =>
      words.awaitedVolume(waitOf(store, each, jobOf(store, each))),
    ),
    ...findingsOf(kind, withWork('retry', 'scheduled'), words.awaitedAttachment),
    ...findingsOf(kind, withWork('start', 'taken'), words.awaitedPlugin),
    ...findingsOf(kind, restarting, words.awaitedRestart),
  ]
}

function failedAllocations(store: Store): Finding[] {
  const failed = store.overview.failedAllocations().flatMap((id) => store.allocations.get(id) ?? [])
  return findingsOf('failed allocation', failed, (allocation) => {
    const { ReschedulePolicy } = groupOf(jobOf(store, allocation), allocation)
    return words.failedAllocation(allocation, rescheduleTime(allocation, ReschedulePolicy))
  })
}

function findingsOf(
  kind: Problem['kind'],
  allocations: Allocation[],
  explain: (one: Allocation) => Explanation,
): Finding[] {
  return allocations.map((allocation) => ({
    kind,
    id: allocation.id,
    name: allocationName(allocation),
    namespace: allocation.namespace,
    job: allocation.jobId,
    group: allocation.group,
    explain: () => explain(allocation),
  }))
}

function stalledDeployments(store: Store): Finding[] {
  return store.overview.unsuccessfulDeployments().flatMap((id): Finding[] => {
    const deployment = store.deployments.get(id)
    if (!deployment || store.jobs.get(deployment.namespace, deployment.jobId)?.Stop) return []
    const hint = deploymentHint(store, deployment)
    if (!hint && deployment.status !== 'failed') return []
    const explain = (): Explanation => words.stalledDeployment(deployment, hint)
    return [
      {
        kind: 'stalled deployment',
        id,
        name: deployment.jobId,
        job: deployment.jobId,
        namespace: deployment.namespace,
        explain,
      },
    ]
  })
}

async function leaks(world: World): Promise<Finding[]> {
  const common = { kind: 'leak', namespace: null } as const
  try {
    return (await findLeaks(world)).map((leak) => ({
      ...common,
      id: [leak.plugin, leak.id, leak.node].join(' '),
      name: leak.id,
      explain: () =>
        leak.node === undefined ? words.leakedDisk(leak.plugin) : words.leakedAttachment(leak.plugin, leak.node),
    }))
  } catch (error) {
    if (!(error instanceof CsiError)) throw error
    return [{ ...common, id: 'unknown', name: 'storage', explain: () => words.unreadableStorage(error) }]
  }
}
