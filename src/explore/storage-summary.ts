// Summarizes volumes, disks and snapshots, and whose data each holds.
import { storageIdOf } from '../domain/claims/claim.ts'
import type { Content, DataVersion } from '../domain/hazards/contents.ts'
import type { Volume } from '../domain/volumes/volume.ts'
import type { Store } from '../store/store.ts'
import { contentOf } from '../world/problems/descent.ts'
import type { World } from '../world/world.ts'
import { EVERYTHING, named, valuesOf, type Item } from './item.ts'

export async function storageItems({ cluster: { store }, driver }: World, given: readonly Content[]): Promise<Item[]> {
  const volumes = store.volumes
    .list({ namespace: '*' }, EVERYTHING)
    .flatMap(({ namespace, id }) => store.volumes.get(namespace, id) ?? [])
  const items: Item[] = []
  const add = (content: Content, item: Item): void => {
    // Which of the given snapshots was restored matters. Which of its own copies a tool has used does not.
    const { plugin, source } = content
    const origin =
      source && given.find((each) => each.plugin === plugin && each.kind === source.kind && each.id === source.id)
    const facts = {
      data: describeData(store, content),
      ...(origin?.kind === 'snapshot' && { source: `was restored from ${subjectOf(origin)}` }),
    }
    items.push({ ...item, facts: { ...item.facts, ...facts } })
    if (!isStaleCopy(store, content)) return
    items.push({ subject: `${item.subject} lacks what was written after it was copied`, isHazard: true })
  }

  for (const plugin of new Set([...(await driver.plugins()), ...volumes.map(({ pluginId }) => pluginId)])) {
    const disks = new Set((await driver.volumes(plugin)).map(({ id }) => id))
    const unnamed = new Set(disks)
    for (const volume of volumes.filter(({ pluginId }) => pluginId === plugin)) {
      const disk = contentOf(store, { plugin, kind: 'disk', id: storageIdOf(volume) })
      add(disk, volumeItem(volume, disks.has(disk.id) ? disk : undefined))
      unnamed.delete(disk.id)
    }
    for (const id of unnamed) {
      const disk = contentOf(store, { plugin, kind: 'disk', id })
      add(disk, { subject: `${subjectOf(disk)} that no volume names` })
    }
    for (const { id } of await driver.snapshots(plugin, -1)) {
      const snapshot = contentOf(store, { plugin, kind: 'snapshot', id })
      add(snapshot, { subject: subjectOf(snapshot) })
    }
  }
  return items
}

function subjectOf({ kind, name, id }: Content): string {
  return named(kind, name ?? id)
}

function volumeItem(volume: Volume, disk: Content | undefined): Item {
  const { id, namespace, pluginId, capacity, capabilities, parameters, mountOptions, secrets } = volume
  return {
    subject: named('volume', id, namespace),
    facts: { disk: disk ? `is on ${subjectOf(disk)}` : 'has no disk', capacity: `has ${capacity} bytes` },
    values: valuesOf({ pluginId, capabilities, parameters, fsType: mountOptions?.fsType, secrets: secrets.keys() }),
  }
}

function firstVersion({ dataVersions }: Store, { versionId }: Content): DataVersion | undefined {
  let version = dataVersions.get(versionId)
  while (version?.parentId !== undefined) version = dataVersions.get(version.parentId)
  return version
}

/** Data goes by the volume that it was first written to, whatever has been written on top of it since. */
function describeData(store: Store, content: Content): string {
  const first = firstVersion(store, content)
  const owner = first?.volume ? named('volume', first.volume.id, first.volume.namespace) : 'the starting world'
  if (first?.isGiven) return `holds the data of ${owner}`
  if (!content.source) return 'was made empty'
  return first ? `is a copy of ${owner}, which was made empty` : 'is a copy of a disk that was made empty'
}

function isStaleCopy({ dataVersions }: Store, { source, versionId, isWrittenHere }: Content): boolean {
  const held = dataVersions.get(versionId)
  return source !== undefined && (isWrittenHere ? dataVersions.get(held?.originId) : held)?.isLatest === false
}
