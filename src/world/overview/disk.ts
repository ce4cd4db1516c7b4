// The disk behind one volume: where it is attached, where its data came from, and what was made from it.
import { storageIdOf } from '../../domain/claims/claim.ts'
import type { VolumeName } from '../../domain/volumes/volume.ts'
import type { Driver } from '../../driver/driver.ts'
import type { Store } from '../../store/store.ts'
import { nodesByExternalId } from '../disks.ts'
import { storageOf, type StorageItem } from '../problems/storage.ts'
import { isSameVolume } from './selection.ts'
import type { Overview } from './shape.ts'

/** A volume that is no longer registered has the last disk that went by its name, while that is in storage. */
export async function diskOf(store: Store, driver: Driver, name: VolumeName): Promise<Overview['disk']> {
  const volume = store.volumes.get(name.namespace, name.id)
  const storage = storageOf(store)
  const key = volume
    ? { plugin: volume.pluginId, id: storageIdOf(volume) }
    : storage.findLast((item) => item.kind === 'disk' && isSameVolume(name, item.namespace, item.volume))
  if (!key) return null

  const { plugin, id } = key
  const listed = (await driver.volumes(plugin, 'quick')).find((disk) => disk.id === id)
  const nodes = nodesByExternalId(store)(plugin)
  const items = new Map(storage.filter((item) => item.plugin === plugin).map((item) => [keyOf(item), item]))
  const sourceOf = ({ source }: StorageItem): StorageItem | undefined => items.get(keyOf(source))
  const isThisDisk = (item: StorageItem['source'] | undefined): boolean => item?.kind === 'disk' && item.id === id
  const isCopy = (item: StorageItem): boolean =>
    item.kind === 'disk' &&
    (isThisDisk(item.source) || (item.source?.kind === 'snapshot' && isThisDisk(sourceOf(item)?.source)))
  const { source = null, data = [] } = items.get(keyOf({ kind: 'disk', id })) ?? {}
  const { volume: sourceVolume = null, namespace = null } = items.get(keyOf(source)) ?? {}
  return {
    plugin,
    id,
    isListed: listed !== undefined,
    attachedTo: listed?.nodes.map((node) => nodes.get(node)?.name ?? node) ?? [],
    otherVolumes: store.overview
      .volumesOfDisk(plugin, id)
      .filter((other) => !isSameVolume(name, ...other))
      .map(([namespace, volume]) => ({ volume, namespace })),
    source: source && { ...source, volume: sourceVolume, namespace },
    data,
    copies: [...items.values()].filter(isCopy).map(({ id, volume, namespace }) => ({ id, volume, namespace })),
  }
}

function keyOf(item: StorageItem['source']): string {
  return item ? `${item.kind} ${item.id}` : ''
}
