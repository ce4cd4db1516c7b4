import { listExternalVolumes } from '../../cluster/volumes/external.ts'
import { resourceNotFound } from '../../domain/refusals/http.ts'
import { cannotList, missingVolumeId, noSuchPlugin, volumeNotFound } from '../../domain/refusals/volumes.ts'
import { healthOf, type VolumeHealth } from '../../domain/volume.ts'
import { list, struct } from '../../lang/shape.ts'
import type { Store } from '../../store/store.ts'
import { holdersOf } from '../../wire/volume-holders.ts'
import { externalVolumeShape, volumeDefinitionShape, volumeShape, volumeStubShape } from '../../wire/volume-shapes.ts'
import { externalVolumeReply, volumeReply, volumeStub } from '../../wire/volume.ts'
import { readOptionsOf } from '../pipeline/read-options.ts'
import { queryMetaFields, withQueryMeta } from '../pipeline/meta.ts'
import { inNamespace } from '../pipeline/needs.ts'
import { watchList, watchRecord } from '../pipeline/block.ts'
import { page, PAGING_QUERY } from '../pipeline/paging.ts'
import { route } from '../route.ts'
import { LISTS_VOLUMES, PLUGIN_PAGE_QUERY, pluginPage } from './storage-requests.ts'

export const listVolumes = route({
  method: 'GET',
  url: '/v1/volumes',
  summary: 'List volumes',
  needs: LISTS_VOLUMES,
  query: {
    ...PAGING_QUERY,
    type: '`csi`. Without it, or with `host`, the list is empty',
    plugin_id: 'Only the volumes of this plugin',
    node_id: 'Only the volumes claimed on this node',
  },
  reply: list(volumeStubShape),
  watch: watchList('volume'),
  handle(call) {
    const {
      cluster: { store },
      query,
      namespace,
    } = call
    const type = query.get('type')
    if (type === null || type === 'host') return { body: [] }
    if (type !== 'csi') throw resourceNotFound('type is csi or host.')

    const pluginId = query.get('plugin_id') || undefined
    const prefix = pluginId ? '' : (query.get('prefix') ?? '')
    const health = healthByPlugin(store)
    return page(call, {
      order: 'namespace',
      ignoresReverse: true,
      rows: (range) =>
        store.volumes.list({ namespace, prefix, pluginId, nodeId: query.get('node_id') || undefined }, range),
      position: (listed) => listed,
      stored: {
        shape: volumeDefinitionShape,
        of(listed) {
          const volume = store.volumes.get(listed.namespace, listed.id)
          return volume && volumeReply(volume, volume.health, holdersOf(store, volume))
        },
      },
      stub: (listed) => volumeStub(listed, health(listed.pluginId)),
    })
  },
})

export const readVolume = route({
  method: 'GET',
  url: '/v1/volume/csi/:id',
  summary: 'Read a volume',
  needs: inNamespace('csi-read-volume', 'csi-mount-volume', 'read-job'),
  reply: volumeShape,
  refusals: () => [volumeNotFound('default', 'db')],
  watch: watchRecord('volume'),
  handle({ cluster: { store }, namespace, param }) {
    if (!param('id')) throw missingVolumeId()
    const volume = store.volumes.get(namespace, param('id'))
    if (!volume) throw volumeNotFound(namespace, param('id'))
    return { body: volumeReply(volume, healthOf(store.plugins.get(volume.pluginId)), holdersOf(store, volume)) }
  },
})

export const listExternal = route({
  method: 'GET',
  url: '/v1/volumes/external',
  summary: "List the volumes in a plugin's storage",
  description: 'It includes those that Nomad has not registered.',
  needs: LISTS_VOLUMES,
  query: PLUGIN_PAGE_QUERY,
  reply: struct('structs.CSIVolumeExternalListResponse', { ...queryMetaFields, Volumes: list(externalVolumeShape) }),
  refusals: () => [noSuchPlugin('ebs'), cannotList('sim')],
  precheck: ({ query }) => readOptionsOf(query),
  async handle(call) {
    const { entries, nextToken } = await listExternalVolumes(
      call.cluster,
      call.query.get('plugin_id') ?? '',
      pluginPage(call),
    )
    return withQueryMeta({ Volumes: entries.map(externalVolumeReply) }, { nextToken })
  },
})

/** Reads each plugin once, however many volumes it has. */
function healthByPlugin(store: Store): (pluginId: string) => VolumeHealth {
  const known = new Map<string, VolumeHealth>()
  return (pluginId) => {
    const health = known.get(pluginId) ?? healthOf(store.plugins.get(pluginId))
    known.set(pluginId, health)
    return health
  }
}
