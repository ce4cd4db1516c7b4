// Allocations that are placed, and wait or have failed.
import { isDeepStrictEqual } from 'node:util'
import { waitOf } from '../../cluster/claims/admit.ts'
import type { Cluster } from '../../cluster/cluster.ts'
import { howToRetry } from '../../cluster/deployments/hints.ts'
import { jobCommand, quoted, type Advice } from '../../cluster/diagnosis/advice.ts'
import {
  endTime,
  evaluationTime,
  hasEndlessPoststop,
  isInPoststop,
  isAwaitingNode,
  allocationsAwaitingNodes,
} from '../../cluster/diagnosis/forecast.ts'
import { howToEndPoststop, adviceOnDisconnected } from '../../cluster/diagnosis/holders.ts'
import { adviceOnWait, failedDeploymentOf } from '../../cluster/diagnosis/placement.ts'
import { jobOf } from '../../cluster/jobs/versions.ts'
import { subjectsOf } from '../../cluster/work/queue.ts'
import { allocationName, isLive, type Allocation } from '../../domain/allocations/allocation.ts'
import { lostTime } from '../../domain/allocations/disconnect.ts'
import { groupOf } from '../../domain/allocations/group.ts'
import { rescheduleTime } from '../../domain/allocations/reschedule.ts'
import type { TaskState } from '../../domain/allocations/task-states.ts'
import { isLongRunning, runsOnEveryNode, type Job } from '../../domain/jobs/job.ts'
import { pluginIdsOf } from '../../domain/jobs/plugins.ts'
import { setupFailed } from '../../domain/refusals/claims.ts'
import { taskFailure } from '../../domain/refusals/tasks.ts'
import type { WorkKind } from '../../domain/work.ts'
import { memoised } from '../../lang/collections.ts'
import { formatTime } from '../../lang/time.ts'
import type { Store } from '../../store/store.ts'
import { findingOfJob, type Finding } from './finding.ts'
import type { Problem } from './shape.ts'

interface Trouble extends Advice {
  reason: string
  /** Allocations with an equal `cause` are one problem. Default: the remedy, which may name the allocation. */
  cause?: string
}

type TroubleOf = (allocation: Allocation, job: Job) => Trouble | undefined

const toTheSecond = (time: number): string => formatTime(Math.ceil(time / 1000) * 1000)

function findingsOf(
  store: Store,
  kind: Problem['kind'],
  allocations: readonly Allocation[],
  troubleOf: TroubleOf,
): Finding[] {
  return allocations.flatMap((allocation) => {
    const { id, namespace, jobId, group, nodeName } = allocation
    const job = store.jobs.get(namespace, jobId)
    const trouble = job && !job.Stop && troubleOf(allocation, job)
    if (!trouble || trouble.isUnderWay) return []
    const symptom = { kind, id, name: allocationName(allocation), reason: trouble.reason, group }
    return findingOfJob(job, symptom, { ...trouble, about: { node: nodeName, ...trouble.about } }, trouble.cause)
  })
}

export function waitingAllocations(cluster: Cluster): Finding[] {
  const { store } = cluster
  const withWork = (kind: WorkKind, troubleOf: TroubleOf): Finding[] =>
    findingsOf(
      store,
      'waiting allocation',
      store.allocations.among(subjectsOf(store.work.ofKind(kind))).filter(isLive),
      troubleOf,
    )
  return [
    ...withWork('wait', (allocation, job) => {
      // The blocked version that is to replace it is the job's problem.
      if (allocation.jobVersion !== job.Version && store.evaluations.blockedOf(job.Namespace, job.ID)) return undefined
      const obstacle = waitOf(store, allocation, jobOf(store, allocation))
      return obstacle && { reason: `${obstacle.text}.`, ...adviceOnWait({ cluster }, allocation, obstacle) }
    }),
    ...withWork('retry', (allocation) => refusedAttachment(store, allocation)),
    ...withWork('task timer', awaitedRestart),
    ...findingsOf(store, 'waiting allocation', allocationsAwaitingNodes(store).filter(isLive), (allocation, job) =>
      awaitedNode(cluster, allocation, job),
    ),
    ...store.nodes
      .all()
      .filter(({ drain }) => drain?.forceAt === null)
      .flatMap(({ id }) =>
        findingsOf(store, 'waiting allocation', store.allocations.unendedOn(id), (allocation, job) =>
          unmovedByDrain(cluster, allocation, job),
        ),
      ),
  ]
}

/** Listed even where the job is stopped, since the allocation keeps its volumes and holds up its replacement. */
export function endlessPoststops(cluster: Cluster): Finding[] {
  const { store } = cluster
  return store.allocations
    .among(store.overview.partlyEndedAllocations())
    .filter((each) => isInPoststop(store, each) && !isAwaitingNode(store, each) && hasEndlessPoststop(cluster, each))
    .map((allocation) => {
      const { id, group, nodeName } = allocation
      const reason = `It cannot end, and keeps all that it holds on ${nodeName}: an exit rule keeps a poststop task from ending.`
      const about = { node: nodeName, volume: store.claims.ofAllocation(id)[0]?.volumeId }
      return findingOfJob(
        jobOf(store, allocation),
        { kind: 'waiting allocation', id, name: allocationName(allocation), reason, group },
        { remedy: howToEndPoststop(store, allocation), about },
      )
    })
}

/** A system job has nothing to do on a node that is away, and neither has an allocation whose replacement runs. */
function awaitedNode({ store, clock }: Cluster, allocation: Allocation, job: Job): Trouble | undefined {
  const { id, group, index, nodeName } = allocation
  const isReplaced = store.allocations
    .wantedOf(job.Namespace, job.ID)
    .some((other) => other.group === group && other.index === index && other.clientStatus === 'running')
  if (allocation.clientStatus !== 'unknown' || runsOnEveryNode(job) || isReplaced) return undefined
  const until = toTheSecond(lostTime(allocation, groupOf(jobOf(store, allocation), allocation), clock.now()))
  const volume = store.claims.ofAllocation(id)[0]?.volumeId
  return {
    reason: `Its node ${nodeName} is disconnected. It counts as unknown, and keeps its volumes, until ${until}.`,
    about: { volume, field: 'disconnect' },
    ...adviceOnDisconnected(nodeName),
  }
}

/** For an allocation on a node whose drain has no deadline. */
function unmovedByDrain(cluster: Cluster, allocation: Allocation, job: Job): Trouble | undefined {
  const { id, group, nodeId, nodeName, transition } = allocation
  if (job.Type === 'system' || pluginIdsOf(job).length > 0 || !isLive(allocation) || transition.migrate)
    return undefined
  const neverEnds = `The drain of ${nodeName} never ends: it has no deadline, and`
  const setDeadline = `give the drain a deadline: \`nomad node drain -enable -detach -deadline 1m ${nodeId}\`.`
  if (!isLongRunning(job)) {
    const { store } = cluster
    const isAtWork =
      allocation.clientStatus === 'running' && !isAwaitingNode(store, allocation) && !isInPoststop(store, allocation)
    if (!isAtWork || endTime(cluster, allocation) !== undefined) return undefined
    return {
      reason: `${neverEnds} waits for this batch work, which no exit rule ends.`,
      remedy: `End its tasks with POST /_mock/allocations/${id}/exit, or ${setDeadline}`,
      cause: neverEnds,
    }
  }
  if (!job.TaskGroups.some(({ Name, Migrate }) => Name === group && Migrate?.MaxParallel === 0)) return undefined
  return {
    reason: `${neverEnds} the group's migrate block has max_parallel = 0.`,
    remedy: `Raise max_parallel, or ${setDeadline}`,
    about: { field: 'migrate' },
  }
}

/** An allocation that retries without a claim is only letting another go first, which is no problem. */
function refusedAttachment(store: Store, { id, nodeName }: Allocation): Trouble | undefined {
  const claims = store.claims.ofAllocation(id).filter(({ attached }) => attached)
  const [first] = claims
  if (!first) return undefined
  return {
    reason: `The plugin will not attach ${quoted(claims.map(({ volumeId }) => volumeId))} to ${nodeName}: ControllerPublishVolume answers FAILED_PRECONDITION.`,
    remedy: 'Detach the disk from its other node, or remove the fault. It is tried again every 30 seconds.',
    about: { volume: first.volumeId, plugin: first.pluginId },
    causedBy: { attached: { namespace: first.namespace, id: first.volumeId } },
  }
}

function awaitedRestart({ tasks }: Allocation): Trouble | undefined {
  const isCrashed = ({ restartAt, events }: TaskState): boolean =>
    restartAt !== undefined &&
    events.findLast(({ type }) => type === 'Started' || type === 'Restart Signaled')?.type !== 'Restart Signaled'
  const task = tasks.find(isCrashed)
  if (!task) return undefined
  const exit = task.events.findLast((event) => event.type === 'Terminated')
  return {
    reason: `Its task "${task.name}" exited with ${exit?.code}, and restarts at ${toTheSecond(task.restartAt ?? 0)}. It keeps its claims meanwhile.`,
    remedy:
      'Remove the exit rule that ends it, if GET /_mock/exits lists one. Then wait, or move the clock with POST /_mock/clock.',
    about: { task: task.name },
    cause: taskFailure(task),
  }
}

export function failedAllocations({ store }: Cluster): Finding[] {
  const failed = store.allocations.among(store.overview.failedAllocations()).reverse()
  const successesOf = memoised((namespace: string) =>
    memoised((parentId: string) => store.overview.successfulChildren(namespace, parentId)),
  )
  return findingsOf(store, 'failed allocation', failed, (allocation, job) => {
    const hasSucceededSince =
      job.ParentID && successesOf(job.Namespace)(job.ParentID).some((later) => repeats(later, job))
    return hasSucceededSince || !isStillNeeded(store, allocation, job) ? undefined : failureOf(store, allocation, job)
  })
}

/** Whether a later launch, or a later dispatch with the same input, did what this child was to do. */
function repeats(
  later: Pick<Job, 'CreateIndex' | 'Meta' | 'Payload'>,
  { CreateIndex, Dispatched, Meta, Payload }: Job,
): boolean {
  return (
    later.CreateIndex > CreateIndex && (!Dispatched || isDeepStrictEqual([later.Meta, later.Payload], [Meta, Payload]))
  )
}

function isStillNeeded(store: Store, { group, nodeId, jobVersion }: Allocation, job: Job): boolean {
  if (!job.TaskGroups.some(({ Name, Count }) => Name === group && Count > 0)) return false
  if (runsOnEveryNode(job) && store.nodes.get(nodeId)?.status !== 'ready') return false
  return jobVersion === job.Version || evaluationTime(store, job) === undefined
}

function failureOf(store: Store, allocation: Allocation, job: Job): Trouble {
  const { namespace, tasks, volumeIds, hint = '' } = allocation
  const task = tasks.find(({ failed }) => failed)
  const event = task?.events.find((each) => 'message' in each && /fail|Not Restarting/i.test(each.type))
  const reason = event && 'message' in event ? event.message : 'A task has failed.'
  const volume = volumeIds.length === 1 ? volumeIds[0] : volumeIds.findLast((id) => reason.includes(id))
  const ofSetup = reason.startsWith(setupFailed('group_services')) ? { field: 'service' } : volume && { volume }
  const about = (event?.type === 'Setup Failure' && ofSetup) || { task: task?.name }
  const causedBy =
    volume && reason.includes('ControllerAttachVolume') ? { attached: { namespace, id: volume } } : undefined
  return { reason, remedy: `${hint} ${howToReplace(store, allocation, job)}`.trim(), about, cause: hint, causedBy }
}

function howToReplace(store: Store, allocation: Allocation, job: Job): string {
  if (failedDeploymentOf(store, job)) return howToRetry(job)
  if (job.Type === 'system') return `Once that is mended, run ${jobCommand('eval', job)}.`
  if (job.Type === 'sysbatch')
    return `Once that is mended, run ${jobCommand('stop -purge', job)}, and run the job again.`
  const time = rescheduleTime(allocation, groupOf(jobOf(store, allocation), allocation).ReschedulePolicy)
  const outlook = time === undefined ? 'It is not rescheduled.' : `It is rescheduled at ${toTheSecond(time)}.`
  return `${outlook} Once the cause is mended, ${jobCommand('eval -force-reschedule', job)} replaces it at once.`
}
