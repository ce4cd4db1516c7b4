// A short request can name a large volume many times, and each use reads it, and sends its secrets or its context.
import { volumeUsesOf } from '../../domain/jobs/size.ts'
import { volumeKey, type Volume, type VolumeName } from '../../domain/volumes/volume.ts'
import { LimitError } from '../../lang/budget.ts'
import { memoised } from '../../lang/collections.ts'
import { roughSize } from '../../lang/json/size.ts'
import { inMiB, LIMITS } from '../../lang/limits.ts'
import type { Store } from '../../store/store.ts'

/** `arriving` are volumes that are about to be stored, by `volumeKey`. */
export function checkVolumeUses(
  store: Store,
  uses: readonly VolumeName[],
  arriving?: ReadonlyMap<string, Volume>,
): void {
  if (uses.length < 2) return
  const sizeOf = memoised((namespace: string) =>
    memoised((id: string) =>
      roughSize(arriving?.get(volumeKey({ namespace, id })) ?? store.volumes.get(namespace, id)),
    ),
  )
  if (uses.reduce((sum, { namespace, id }) => sum + sizeOf(namespace)(id), 0) > LIMITS.dataBytes) {
    throw new LimitError(
      `the volumes, counted once for each use, are larger than the limit of ${inMiB(LIMITS.dataBytes)}`,
    )
  }
}

/** A large volume must also suit the jobs that came before it. */
export function checkArrivingVolumes(store: Store, volumes: readonly Volume[]): void {
  checkVolumeUses(store, volumes)
  const large = volumes.filter((volume) => roughSize(volume) > LIMITS.dataBytes / LIMITS.allocationsPerJob)
  if (large.length === 0) return
  const arriving = new Map(large.map((volume) => [volumeKey(volume), volume]))
  const nodes = store.nodes.open()
  for (const job of store.jobs.unfinished()) checkVolumeUses(store, volumeUsesOf(job, nodes), arriving)
}
