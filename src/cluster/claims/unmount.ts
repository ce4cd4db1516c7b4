// The node's part of a release. If it fails, Nomad frees the claim all the same, and the node goes on trying by itself.
import {
  perAllocationPath,
  stagingPath,
  targetPath,
  type Claim,
  type FailedUnmount,
} from '../../domain/claims/claim.ts'
import { CsiError, NothingMounted } from '../../domain/plugins/grpc.ts'
import type { Refusal } from '../../domain/refusal.ts'
import { stillMounted, unstageFailed } from '../../domain/refusals/claim-calls.ts'
import { volumeKey } from '../../domain/volumes/volume.ts'
import { claimKey, splitClaimKey } from '../../domain/work.ts'
import type { Store } from '../../store/store.ts'
import type { Cluster } from '../cluster.ts'
import { isStaged, nodePluginOf } from '../plugins/instances.ts'
import { loopOfAllocation } from '../work/loops.ts'
import { scheduleAfter, sleep, type Step } from '../work/queue.ts'
import { TOPICS } from '../work/waiters.ts'
import { noteStorageEvents } from './storage-events.ts'

/** Each pause is twice the last. */
const PAUSE_MS = { first: 2_000, longest: 60_000 }
/** The retry outlives its claim, so it cannot have the claim's own key. */
const SUBJECT_PREFIX = 'mount '

/** For claims on one volume and one node. The caller holds the volume's lock. */
export async function unmount(cluster: Cluster, storageId: string, claims: readonly Claim[]): Promise<void> {
  const failed = await attempt(cluster, storageId, claims)
  // The server has the node try once more before it detaches the volume.
  const failedAgain = await attempt(cluster, storageId, [...failed.keys()])
  for (const [claim, { message }] of failedAgain) {
    tryAgainLater(cluster, { claim, storageId, pause: PAUSE_MS.first, problem: message })
  }
}

export function unmountLater(cluster: Cluster, storageId: string, claims: readonly Claim[]): void {
  for (const claim of claims) tryAgainLater(cluster, { claim, storageId, pause: PAUSE_MS.first })
}

export const unmountRetries: Step = {
  run(cluster, due) {
    for (const work of due) {
      const failed = failedUnmount(cluster.store, work.subject)
      if (!failed) continue
      const key = volumeKey({ namespace: failed.claim.namespace, id: failed.claim.volumeId })
      cluster.spawn({ takes: [work], run: () => cluster.locks.holding([key], () => retry(cluster, failed)) })
    }
  },

  describe(store, subject) {
    const claim = failedUnmount(store, subject)?.claim
    return `try again to unmount volume ${claim?.volumeId} on ${claim?.nodeName}`
  },

  loopOf(store, subject) {
    const [allocationId, volumeId] = splitSubject(subject)
    return loopOfAllocation(`unmount ${volumeId}`, store, allocationId)
  },
}

export function failedUnmount({ unmounts }: Store, subject: string): FailedUnmount | undefined {
  return unmounts.get(...splitSubject(subject))
}

function splitSubject(subject: string): ReturnType<typeof splitClaimKey> {
  return splitClaimKey(subject.slice(SUBJECT_PREFIX.length))
}

function tryAgainLater(cluster: Cluster, failed: FailedUnmount): void {
  cluster.store.unmounts.put(failed)
  scheduleAfter(cluster, 'unmount', SUBJECT_PREFIX + claimKey(failed.claim), failed.pause)
}

async function retry(cluster: Cluster, { claim, storageId, pause }: FailedUnmount): Promise<void> {
  const { store } = cluster
  const instance = store.instances.get(claim.pluginId, 'node', claim.nodeId)
  const status = store.nodes.get(claim.nodeId)?.status ?? 'down'
  // A node that has gone down has lost its mounts.
  if (!instance || status === 'down') return store.unmounts.delete(claim)
  if (status === 'disconnected') {
    return sleep(cluster, 'unmount', SUBJECT_PREFIX + claimKey(claim), { topics: [TOPICS.node(claim.nodeId)] })
  }
  const problem = instance.running ? (await attempt(cluster, storageId, [claim])).get(claim)?.message : undefined
  if (!instance.running || problem) {
    return tryAgainLater(cluster, { claim, storageId, pause: Math.min(2 * pause, PAUSE_MS.longest), problem })
  }
  store.unmounts.delete(claim)
  noteStorageEvents(cluster, 'Unmount volume', [claim])
}

/** Gives the claims that failed, which it also notes in their node's events. What other claims still use stays staged. */
async function attempt(cluster: Cluster, volumeId: string, claims: readonly Claim[]): Promise<Map<Claim, Refusal>> {
  const { store, driver } = cluster
  const failures = new Map<Claim, Refusal>()
  const unused = new Map<string, Claim>()
  for (const claim of claims) {
    for (const use of claim.uses) {
      const request = { volumeId, targetPath: targetPath(claim, use) }
      const error = await failureOf(driver.call(nodePluginOf(claim), 'NodeUnpublishVolume', request))
      // Nomad passes over the error if it can remove the folder.
      const mounts = store.instances.get(claim.pluginId, 'node', claim.nodeId)?.mounts
      if (error && mounts && !(error instanceof NothingMounted)) {
        failures.set(claim, stillMounted(error, perAllocationPath(claim.directory.onNode, claim, use)))
      } else if (isStaged(store, claim) && !store.claims.anyHeld(claim, use)) {
        unused.set(stagingPath(claim, use), claim)
      }
    }
  }
  for (const [path, claim] of unused) {
    const request = { volumeId, stagingPath: path }
    const error = await failureOf(driver.call(nodePluginOf(claim), 'NodeUnstageVolume', request))
    if (error) failures.set(claim, unstageFailed(error))
  }
  const events = [...failures].map(([claim, { message }]) => ({ ...claim, error: message }))
  noteStorageEvents(cluster, 'Unmount volume', events)
  return failures
}

/** For a call that undoes something. What is not found is as good as undone. */
export async function failureOf(call: Promise<unknown>): Promise<CsiError | undefined> {
  try {
    await call
    return undefined
  } catch (error) {
    if (error instanceof CsiError) return error.code === 'NOT_FOUND' ? undefined : error
    throw error
  }
}
