import type { Claim, ClaimState } from '../../domain/claims/claim.ts'
import type { Refusal } from '../../domain/refusal.ts'
import { healthOf, volumeKey, type Volume } from '../../domain/volumes/volume.ts'
import { groupBy } from '../../lang/collections.ts'
import type { Store } from '../../store/store.ts'
import type { Cluster } from '../cluster.ts'
import { noteStorageEvents } from './storage-events.ts'
import { unpublish, type Unpublication } from './unpublish.ts'

/** How long after a failed CSI call it is made again, by the emulated clock. */
export const RETRY_DELAY_MS = 30_000

/** Queues claims to be unpublished by the next `settle`. */
export function queueRelease({ store }: Cluster, claims: readonly Claim[]): void {
  setState(store, claims, 'released')
}

/** Unpublishes every released claim. Gives nothing when there is none. */
export function unpublishReleased(cluster: Cluster): Promise<void> | undefined {
  const released = cluster.store.claims.inState('released')
  if (released.length === 0) return undefined
  return giveBack(cluster, released).then(() => undefined)
}

/** Unpublishes claims whose allocations have ended. Gives the problems of those that are now stuck. */
export async function giveBack(cluster: Cluster, claims: readonly Claim[]): Promise<Refusal[]> {
  setState(cluster.store, claims, 'unpublishing')
  const problems: Refusal[] = []
  for (const [key, ofVolume] of groupBy(claims, ({ namespace, volumeId }) => volumeKey({ namespace, id: volumeId }))) {
    problems.push(...(await cluster.volumeLocks.holding([key], () => giveBackVolume(cluster, ofVolume))))
  }
  return problems
}

async function giveBackVolume(cluster: Cluster, taken: [Claim, ...Claim[]]): Promise<Refusal[]> {
  const { store } = cluster
  // While the lock was awaited, a publish may have failed, or the volume been deregistered by force.
  const claims = taken.flatMap(({ allocationId, volumeId }) => store.claims.get(allocationId, volumeId) ?? [])
  const volume = store.volumes.get(taken[0].namespace, taken[0].volumeId)
  if (!volume || claims.length === 0) return []
  // Nomad announces a release as it begins, and again as it ends.
  store.ledger.write('CSIVolumeClaim', () => touch(store, volume))

  const results: (Unpublication & { claim: Claim })[] = []
  for (const onNode of groupBy(claims, ({ nodeId, externalNodeId }) => `${nodeId}/${externalNodeId}`).values()) {
    const result = await unpublish(cluster, volume, onNode)
    for (const claim of onNode) results.push({ ...result, claim })
  }

  store.ledger.write('CSIVolumeClaim', () => {
    const retryAt = Math.floor(cluster.clock.now()) + RETRY_DELAY_MS
    for (const { claim, unmounted, problem } of results) {
      if (!problem) store.claims.delete(claim)
      else store.claims.update({ ...claim, state: 'stuck', mounted: !unmounted, problem: problem.message, retryAt })
    }
    touch(store, volume)
  })
  const unmounted = results.filter((result) => result.unmounted).map(({ claim }) => claim)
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
    for (const claim of claims) store.claims.update({ ...claim, state, problem: undefined, retryAt: undefined })
  })
}
