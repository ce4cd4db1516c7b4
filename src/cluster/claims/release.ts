import type { Claim, ClaimState } from '../../domain/claims/claim.ts'
import type { Refusal } from '../../domain/refusal.ts'
import { healthOf, volumeKey, type Volume } from '../../domain/volumes/volume.ts'
import { claimKey, splitClaimKey } from '../../domain/work.ts'
import { groupBy } from '../../lang/collections.ts'
import type { Store } from '../../store/store.ts'
import type { Cluster } from '../cluster.ts'
import { loopOfAllocation } from '../work/loops.ts'
import { schedule, scheduleAfter, subjectsOf, type Step } from '../work/queue.ts'
import { noteStorageEvents } from './storage-events.ts'
import { unpublishFromNode, type Unpublication } from './unpublish.ts'

/** How long after a failed CSI call it is made again, by the emulated clock. */
export const RETRY_DELAY_MS = 30_000

/** Hands claims to the step that unpublishes them. */
export function release(cluster: Cluster, claims: readonly Claim[]): void {
  setState(cluster.store, claims, 'released')
  for (const claim of claims) schedule(cluster, 'release', claimKey(claim))
}

/** Unpublishes released claims, and stuck ones whose retry is due, one volume beside the other. */
export const releases: Step = {
  run(cluster, due) {
    const claims = cluster.store.claims.among(subjectsOf(due))
    setState(cluster.store, claims, 'unpublishing')
    for (const [key, ofVolume] of groupBy(claims, ({ namespace, volumeId }) =>
      volumeKey({ namespace, id: volumeId }),
    )) {
      cluster.spawn({
        takes: ofVolume.map((claim) => ({ kind: 'release', subject: claimKey(claim) })),
        run: () => cluster.locks.holding([key], () => unpublishClaims(cluster, ofVolume)),
      })
    }
  },

  describe(store, key) {
    const claim = store.claims.get(...splitClaimKey(key))
    return `${claim?.hasFailed ? 'try again to release' : 'release'} volume ${claim?.volumeId} from ${claim?.nodeName}`
  },

  loopOf(store, key) {
    const [allocationId, volumeId] = splitClaimKey(key)
    const isRetry = store.claims.get(allocationId, volumeId)?.hasFailed
    return loopOfAllocation(`${isRetry ? 'stuck' : 'release'} ${volumeId}`, store, allocationId)
  },
}

/** Unpublishes claims of one volume, whose lock the caller holds. Gives the problems of those that are now stuck. */
export async function unpublishClaims(cluster: Cluster, taken: [Claim, ...Claim[]]): Promise<Refusal[]> {
  const { store } = cluster
  // While the lock was awaited, a publish may have failed, or the volume been deregistered by force.
  const claims = taken.flatMap(({ allocationId, volumeId }) => store.claims.get(allocationId, volumeId) ?? [])
  const volume = store.volumes.get(taken[0].namespace, taken[0].volumeId)
  if (!volume || claims.length === 0) return []
  // Nomad announces a release as it begins, and again as it ends, but not a retry that fails again.
  const isRetry = claims.every(({ hasFailed }) => hasFailed)
  if (!isRetry) store.ledger.write('CSIVolumeClaim', () => touch(store, volume))

  const results: (Unpublication & { claim: Claim })[] = []
  for (const onNode of groupBy(claims, ({ nodeId, externalNodeId }) => `${nodeId}/${externalNodeId}`).values()) {
    const result = await unpublishFromNode(cluster, volume, onNode)
    for (const claim of onNode) results.push({ ...result, claim })
  }

  store.ledger.write('CSIVolumeClaim', () => {
    for (const { claim, unmounted, problem } of results) {
      if (!problem) {
        store.claims.delete(claim)
        continue
      }
      store.claims.update({ ...claim, state: 'stuck', hasFailed: true, mounted: !unmounted, problem: problem.message })
      scheduleAfter(cluster, 'release', claimKey(claim), RETRY_DELAY_MS)
    }
    if (!isRetry || results.some(({ problem }) => !problem)) touch(store, volume)
  })
  const unmounted = results
    .filter((result) => result.unmounted && !store.unmounts.has(result.claim))
    .map(({ claim }) => claim)
  noteStorageEvents(
    cluster,
    'Unmount volume',
    unmounted.filter(({ mounted, nodeId }) => mounted && store.nodes.get(nodeId)?.status === 'ready'),
  )
  return [...new Set(results.flatMap(({ problem }) => problem ?? []))]
}

/** Announces a change to the volume's claims. The last to go takes the modes in force with it. */
function touch(store: Store, { namespace, id }: Volume): void {
  const volume = store.volumes.get(namespace, id)
  if (!volume) return
  const modes = store.claims.isClaimed(namespace, id) ? {} : { accessMode: '', attachmentMode: '' }
  const plugin = store.plugins.get(volume.pluginId)
  store.volumes.put({ ...volume, ...modes, health: plugin ? healthOf(plugin) : volume.health })
}

function setState(store: Store, claims: readonly Claim[], state: ClaimState): void {
  if (claims.length === 0) return
  store.ledger.atomically(() => {
    for (const claim of claims) store.claims.update({ ...claim, state, problem: undefined })
  })
}
