import * as refuse from '../../domain/refusals/host-volumes.ts'
import type { VolumeName } from '../../domain/volumes/volume.ts'
import type { Cluster } from '../cluster.ts'
import { adviceOnHostVolume } from '../diagnosis/holders.ts'
import { holdingVolume } from './create.ts'
import { deleteOnNode, report } from './on-node.ts'

/** Gives the index of the write. All that `force` does is to let go of a volume whose node is out of reach. */
export function deleteHostVolume(cluster: Cluster, { namespace, id }: VolumeName, force: boolean): Promise<number> {
  const { store } = cluster
  return holdingVolume(cluster, { id, name: '' }, async () => {
    const volume = store.hostVolumes.get(namespace, id.toLowerCase())
    if (!volume) throw refuse.noVolumeToDelete(id)
    const users = store.hostVolumeUses.users(volume)
    if (users.length > 0) {
      throw refuse.deleteWhileInUse(volume.id, users, adviceOnHostVolume(cluster, volume, users).remedy)
    }

    const node = store.nodes.get(volume.nodeId)
    if (node?.status === 'ready') await deleteOnNode(cluster, volume)
    else if (!force) throw refuse.nodeIsGone()
    return store.ledger.write('HostVolumeDeleted', (index) => {
      store.hostVolumes.delete(volume)
      store.hostVolumeUses.forgetEnded(volume.nodeId, volume.name)
      if (node) report(cluster, volume, { isRemoved: true })
      return index
    })
  })
}
