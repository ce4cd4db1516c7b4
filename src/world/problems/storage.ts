// Whose data each disk and snapshot holds, and where that came from.
import type { DataVersion } from '../../domain/hazards/contents.ts'
import { bool, described, list, nullable, object, oneOf, string, type Of } from '../../lang/shape/shape.ts'
import type { Store } from '../../store/store.ts'

const kind = oneOf(['disk', 'snapshot'])

const data = object({
  volume: described(
    nullable(string),
    'The volume that it was written to. Null for a disk that no volume has named yet',
  ),
  namespace: nullable(string),
  isLatest: described(bool, 'False once more has been written to that volume'),
})

export const storageItemShape = object(
  {
    kind,
    plugin: string,
    id: described(string, 'Its ID in storage'),
    name: described(nullable(string), 'The name that Nomad created it by'),
    volume: described(nullable(string), 'The volume that last named the disk, or that the snapshot was taken of'),
    namespace: nullable(string),
    source: described(nullable(object({ kind, id: string })), 'What it was copied from, which may be gone'),
    data: described(list(data), 'Whose data it holds: the newest first, then what that was written on top of'),
  },
  'StorageItem',
)

export type StorageItem = Of<typeof storageItemShape>

/** Oldest first. */
export function storageOf(store: Store): StorageItem[] {
  return store.contents.all().map(({ kind, plugin, id, name = null, volume, source = null, versionId }) => ({
    kind,
    plugin,
    id,
    name,
    volume: volume?.id ?? null,
    namespace: volume?.namespace ?? null,
    source,
    data: [...descentOf(store, versionId)].map(({ volume: owner, isLatest }) => ({
      volume: owner?.id ?? null,
      namespace: owner?.namespace ?? null,
      isLatest,
    })),
  }))
}

/** One version for each disk that the data has been written on. */
function* descentOf({ dataVersions }: Store, id: number | undefined): Generator<DataVersion> {
  for (let version = dataVersions.get(id); version; version = dataVersions.get(version.originId)) yield version
}
