// The host volumes that the servers know a node to have. All of it runs inside a write of the node.
import type { NodeChange, NodeVolume } from '../../domain/nodes/node.ts'
import type { Store } from '../../store/store.ts'

/** A volume turns ready when its node first lists it. */
export function listVolume(store: Store, { volume: listed, isRemoved }: NodeChange): void {
  if (!listed) return
  if (isRemoved) return store.nodeVolumes.delete(listed)
  store.nodeVolumes.put(listed)
  const volume = store.hostVolumes.named(listed.nodeId, listed.name)
  if (volume?.state === 'pending') store.hostVolumes.put({ ...volume, state: 'ready' })
}

/** A dynamic volume hides a static one of its name. */
export function replaceStaticVolumes({ nodeVolumes }: Store, nodeId: string, volumes: readonly NodeVolume[]): void {
  for (const earlier of nodeVolumes.onNode(nodeId)) if (!earlier.volumeId) nodeVolumes.delete(earlier)
  for (const volume of volumes) if (!nodeVolumes.get(nodeId, volume.name)) nodeVolumes.put(volume)
}

/** A volume is in the pool of its node. */
export function followIntoPool({ hostVolumes }: Store, nodeId: string, pool: string): void {
  const volumes = hostVolumes.list({ namespace: '*', nodeId }, { order: 'namespace', reverse: false, limit: -1 })
  for (const volume of volumes) hostVolumes.put({ ...volume, pool })
}
