// How data is written, copied and lost. Each function runs inside a write of the store.
import { isDeepStrictEqual } from 'node:util'
import type { Content, ContentKey, DataVersion } from '../../domain/hazards/contents.ts'
import type { VolumeName } from '../../domain/volumes/volume.ts'
import type { Store } from '../../store/store.ts'

/** A disk that nothing is known of was made elsewhere, and counts as empty. */
export function contentOf({ contents }: Store, key: ContentKey): Content {
  return contents.get(key) ?? { ...key, isCreated: false }
}

/** Notes the volume that a disk goes by, which also becomes the owner of data that had none. */
export function nameDisk(store: Store, key: ContentKey, volume: VolumeName): Content {
  const known = contentOf(store, key)
  if (isDeepStrictEqual(known.volume, volume)) return known
  const version = store.dataVersions.get(known.versionId)
  if (version && !version.volume) store.dataVersions.put({ ...version, volume })
  const disk = { ...known, volume }
  store.contents.put(disk)
  return disk
}

/** A new version is needed only if the last has been copied, so a job that mounts a disk every minute adds none. */
export function write({ contents, dataVersions }: Store, disk: Content): void {
  const { volume, isWrittenHere, isCopied } = disk
  const last = dataVersions.get(disk.versionId)
  const isSameVolume = isDeepStrictEqual(last?.volume, volume)
  if (last && isWrittenHere && !isCopied) {
    if (!isSameVolume) dataVersions.put({ ...last, volume })
    return
  }
  if (last && (isWrittenHere || isSameVolume)) dataVersions.put({ ...last, isLatest: false })
  const originId = isWrittenHere ? last?.originId : last?.id
  const versionId = dataVersions.add({ parentId: last?.id, originId, volume, isLatest: true })
  contents.put({ ...disk, versionId, isWrittenHere: true, isCopied: false })
}

/** Says whether the copy is new. A plugin answers a repeated name with what it made the first time. */
export function copy(store: Store, source: Content, made: Content): boolean {
  const { kind, id, versionId } = source
  if (!store.contents.add({ ...made, source: { kind, id }, versionId })) return false
  if (source.isWrittenHere) store.contents.put({ ...source, isCopied: true })
  return true
}

/** Gives the newest of the versions that went with it, if that was still its volume's latest. */
export function remove({ contents, dataVersions }: Store, content: Content): DataVersion | undefined {
  contents.delete(content)
  let lost: DataVersion | undefined
  let version = dataVersions.get(content.versionId)
  while (version && !contents.anyHolding(version.id) && !dataVersions.hasChildren(version.id)) {
    if (version.isLatest) lost ??= version
    dataVersions.delete(version.id)
    version = dataVersions.get(version.parentId)
  }
  return lost
}

/** What the starting world has made holds data: its own, unless it is a copy. Opens its own write. */
export function giveStartingData(store: Store, plugin: string, id: string, volume?: VolumeName): void {
  const key = { plugin, kind: 'disk', id } as const
  store.ledger.atomically(() => {
    const disk = volume ? nameDisk(store, key, volume) : contentOf(store, key)
    if (disk.versionId !== undefined) return
    write(store, disk)
    const version = store.dataVersions.get(contentOf(store, key).versionId)
    if (version) store.dataVersions.put({ ...version, isGiven: true })
  })
}
