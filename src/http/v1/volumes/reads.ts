import { listExternalVolumes } from '../../../cluster/volumes/external.ts'
import { invalidMethod, replyTooLarge, resourceNotFound } from '../../../domain/refusals/http.ts'
import { cannotList, missingVolumeId, noSuchPlugin, volumeNotFound } from '../../../domain/refusals/volumes.ts'
import { healthOf, shownHealth, type VolumeHealth } from '../../../domain/volumes/volume.ts'
import { LIMITS } from '../../../lang/limits.ts'
import { described, either, list, oneOf } from '../../../lang/shape/shape.ts'
import type { Change } from '../../../store/changes.ts'
import type { Store } from '../../../store/store.ts'
import type { ListedVolume, VolumeQuery } from '../../../store/volumes.ts'
import { hostVolumeStubShape } from '../../../wire/host-volumes/host-volume.ts'
import { holdersBy } from '../../../wire/volumes/holders.ts'
import { externalListReply, volumeReply, volumeStub } from '../../../wire/volumes/replies.ts'
import { externalListShape, volumeShape, volumeStubShape } from '../../../wire/volumes/shapes.ts'
import { storedVolume, storedVolumeShape, wholeStoredVolume } from '../../../wire/volumes/stored.ts'
import { depending, inNamespace, toShowAnything } from '../../needs.ts'
import { EncodedList, encodeItem } from '../../reply/encoded-list.ts'
import { withQueryHeaders } from '../../reply/meta.ts'
import { page, PAGING_QUERY } from '../../request/paging.ts'
import { checkReadOptions } from '../../request/read-options.ts'
import { namespacesWith } from '../../rights.ts'
import { route, type Answer, type RequestContext } from '../../route.ts'
import { isInScope, watchList, watchRecord } from '../../watch.ts'
import { pageOfHostVolumes, READS_HOST_VOLUMES } from '../host-volumes/reads.ts'
import { LISTS_VOLUMES, PLUGIN_PAGE_QUERY, pluginPage } from './requests.ts'

const hasNoType = ({ query }: RequestContext): boolean => !query.has('type')
const isOfCsi = ({ query }: RequestContext): boolean => query.get('type') === 'csi'

interface Selection extends VolumeQuery {
  /** Leaves out the IDs that start so. */
  excluded?: string
}

/** With `plugin_id`, Nomad ignores `prefix` in one namespace, and under `*` lists the volumes that do not have it. */
function selectionOf({ query, namespace }: RequestContext): Selection {
  const prefix = query.get('prefix') ?? ''
  const pluginId = query.get('plugin_id') || undefined
  const nodeId = query.get('node_id')?.toLowerCase()
  if (nodeId) return { namespace, prefix, pluginId, nodeId }
  if (pluginId) return { namespace, pluginId, excluded: namespace === '*' ? prefix : undefined }
  return { namespace, prefix }
}

function wakesList(call: RequestContext, change: Change, foundNothing: boolean): boolean {
  if (!isOfCsi(call)) return isInScope(call, change)
  const { nodeId, pluginId } = selectionOf(call)
  // On Nomad no write wakes a list by plugin, not even one to that plugin's volumes.
  if (pluginId !== undefined && !nodeId) return false
  if (!nodeId) return watchList('volume').concerns(call, change, foundNothing)
  if (!isInScope(call, change)) return false
  if (change.kind === 'claim') return change.record.nodeId.startsWith(nodeId)
  return call.cluster.store.claims.ofVolumeOnNode(change.namespace, change.id, nodeId).length > 0
}

const LISTS_HOST_VOLUMES = toShowAnything(READS_HOST_VOLUMES)

const listVolumes = route({
  method: 'GET',
  url: '/v1/volumes',
  takesHead: true,
  name: 'listVolumes',
  summary: 'List volumes',
  needs: depending(`for \`csi\`: ${LISTS_VOLUMES.words}; for \`host\`: ${LISTS_HOST_VOLUMES.words}`, (call) =>
    isOfCsi(call) ? LISTS_VOLUMES : LISTS_HOST_VOLUMES,
  ),
  query: {
    ...PAGING_QUERY,
    type: described(oneOf(['csi', 'host']), '`csi` or `host`. Without it, the list is empty', 'csi'),
    plugin_id: 'Only the CSI volumes of this plugin. It overrides `prefix`, or under `namespace=*` turns it round',
    node_id: "Only the CSI volumes that this node's allocations ask for, or the host volumes on it",
    node_pool: 'Only the host volumes in this pool',
  },
  reply: either(list(volumeStubShape), list(hostVolumeStubShape)),
  watch: {
    kind: (call) => (isOfCsi(call) ? ['volume', 'claim'] : ['hostVolume']),
    concerns: wakesList,
    unless: hasNoType,
  },
  beforeBody(call) {
    if (call.method === 'HEAD' && isOfCsi(call)) throw invalidMethod(['GET', 'PUT', 'POST'])
    if (!['csi', 'host', null].includes(call.query.get('type'))) throw resourceNotFound('type is csi or host.')
  },
  handle(call) {
    if (hasNoType(call)) return { body: [] }
    return isOfCsi(call) ? pageOfVolumes(call, selectionOf(call)) : pageOfHostVolumes(call)
  },
})

function pageOfVolumes(call: RequestContext, selection: Selection): Answer {
  const { store } = call.cluster
  const isVisible = namespacesWith(LISTS_VOLUMES, call)
  const isExcluded = (id: string): boolean => selection.excluded !== undefined && id.startsWith(selection.excluded)
  let bytes = 0
  const { body: stubs, headers } = page(call, {
    order: 'namespace',
    ignoresReverse: true,
    *rows(range) {
      for (const key of store.volumes.keys(selection, range)) yield entryOf(store, key)
    },
    position: ({ listed }) => listed,
    isVisible: ({ listed }) => isVisible(listed.namespace) && !isExcluded(listed.id),
    stored: { shape: storedVolumeShape, of: ({ listed }) => filterable(store, listed) },
    stub({ stub }) {
      bytes += stub.length
      if (bytes > LIMITS.dataBytes) throw replyTooLarge()
      return stub
    },
  })
  return { headers, body: stubs.length > 0 ? new EncodedList(stubs) : stubs }
}

const readVolume = route({
  method: 'GET',
  url: '/v1/volume/csi/:id',
  name: 'readVolume',
  summary: 'Read a volume',
  needs: inNamespace('csi-read-volume', 'csi-mount-volume', 'read-job'),
  reply: volumeShape,
  refusals: () => [volumeNotFound('default', 'db')],
  watch: watchRecord('volume'),
  handle({ cluster: { store }, namespace, param }) {
    if (!param('id')) throw missingVolumeId()
    const volume = store.volumes.get(namespace, param('id'))
    if (!volume) throw volumeNotFound(namespace, param('id'))
    const health = shownHealth(volume, store.plugins.get(volume.pluginId))
    const claims = store.claims.ofVolume(namespace, volume.id)
    const allocations = claims.flatMap(({ allocationId }) => store.allocations.get(allocationId) ?? [])
    return { body: volumeReply(volume, health, holdersBy(claims, allocations)) }
  },
})

const listExternal = route({
  method: 'GET',
  url: '/v1/volumes/external',
  name: 'listExternalVolumes',
  summary: "List the volumes in a plugin's storage",
  description: 'It includes those that Nomad has not registered.',
  needs: LISTS_VOLUMES,
  query: PLUGIN_PAGE_QUERY,
  reply: externalListShape,
  refusals: () => [noSuchPlugin('ebs'), cannotList('sim')],
  beforeAuth: checkReadOptions,
  async handle(call) {
    const { entries, nextToken } = await listExternalVolumes(
      call.cluster,
      call.query.get('plugin_id') ?? '',
      pluginPage(call),
    )
    return withQueryHeaders(externalListReply(entries, nextToken))
  },
})

export const readRoutes = [listVolumes, readVolume, listExternal]

/** A volume in a list. Each is encoded once, so that a list after a write reads only the keys and what has changed. */
function entryOf(store: Store, key: string): { listed: ListedVolume; stub: Uint8Array } {
  const encode = (): ReturnType<typeof entryOf> => {
    const listed = store.volumes.listed(key)
    return { listed, stub: encodeItem(volumeStub(listed, listedHealth(store, listed))) }
  }
  return store.ledger.memo.get(entryOf, key, encode, ({ stub }) => 2 * stub.length)
}

/** Only a volume whose plugin is gone is read whole. */
function listedHealth(store: Store, { namespace, id, pluginId }: ListedVolume): VolumeHealth {
  const plugin = store.plugins.get(pluginId)
  const orphan = plugin ? undefined : store.volumes.get(namespace, id)
  return orphan ? shownHealth(orphan, plugin) : healthOf(plugin)
}

function filterable(store: Store, listed: ListedVolume): object {
  const { namespace, id, readers, writers } = listed
  return storedVolume(listed, () => {
    const volume = store.volumes.get(namespace, id)
    return volume && wholeStoredVolume(volume, readers + writers > 0 ? store.claims.ofVolume(namespace, id) : [])
  })
}
