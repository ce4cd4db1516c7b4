import { volumeNotFound } from '../../../domain/refusals/host-volumes.ts'
import {
  hostVolumeReply,
  hostVolumeShape,
  hostVolumeStub,
  storedHostVolume,
  storedHostVolumeShape,
} from '../../../wire/host-volumes/host-volume.ts'
import { inNamespace } from '../../needs.ts'
import { nomadError } from '../../reply/hint.ts'
import { indexHeader, withIndexOf } from '../../reply/meta.ts'
import { page } from '../../request/paging.ts'
import { namespacesWith } from '../../rights.ts'
import { route, type Answer, type RequestContext } from '../../route.ts'
import { watchRecord } from '../../watch.ts'
import { oneVolume } from './writes.ts'

export const READS_HOST_VOLUMES = inNamespace('host-volume-read')

/** The list shares its route with that of CSI volumes. */
export function pageOfHostVolumes(call: RequestContext): Answer {
  const { cluster, namespace, query } = call
  const selection = {
    namespace,
    prefix: query.get('prefix') ?? '',
    nodeId: query.get('node_id') ?? '',
    pool: query.get('node_pool') ?? '',
  }
  const isVisible = namespacesWith(READS_HOST_VOLUMES, call)
  const answer = page(call, {
    order: 'namespace',
    rows: (range) => cluster.store.hostVolumes.list(selection, range),
    position: (volume) => volume,
    isVisible: (volume) => isVisible(volume.namespace),
    stored: { shape: storedHostVolumeShape, of: storedHostVolume },
    stub: hostVolumeStub,
  })
  return withIndexOf('hostVolume', call, answer)
}

export const readRoutes = [
  route({
    ...oneVolume,
    method: 'GET',
    name: 'readHostVolume',
    summary: 'Read a host volume',
    needs: READS_HOST_VOLUMES,
    reply: hostVolumeShape,
    refusals: () => [volumeNotFound()],
    watch: watchRecord('hostVolume'),
    handle(call) {
      const { store } = call.cluster
      const volume = store.hostVolumes.get(call.namespace, call.param('id').toLowerCase())
      if (!volume) return withIndexOf('hostVolume', call, nomadError(volumeNotFound()))
      const users = store.hostVolumeUses.users(volume).flatMap((id) => store.allocations.get(id) ?? [])
      return { headers: indexHeader(volume.modifyIndex), body: hostVolumeReply(volume, users) }
    },
  }),
]
