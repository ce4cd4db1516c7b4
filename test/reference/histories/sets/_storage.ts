// Requests about volumes, snapshots and namespaces, over a few names, so that they run into each other.
import fc from 'fast-check'
import { ACCESS_MODES, ATTACHMENT_MODES } from '../../../../src/domain/volumes/volume.ts'
import type { StepOptions } from '../../../parity/harness/session.ts'
import { volumeBody } from '../../../support/volumes.ts'
import { anyOf, few, line, mostly, sometimes, weighted } from '../choices.ts'
import type { Player } from '../history.ts'
import { send, type Request } from '../requests.ts'

const STORED_VOLUMES = 'GET /v1/volumes/external?plugin_id=sim'
const STORED_SNAPSHOTS = 'GET /v1/volumes/snapshot?plugin_id=sim'

const id = mostly(anyOf('db', 'db[0]', 'logs'), anyOf('DB', 'db-1', 'd'))
const externalId = id.map((name) => `vol-${name}`)
const snapshotId = id.map((name) => `snap-${name}`)
const namespaceName = mostly(fc.constant('team'), anyOf('default', 'team-b', 'a_b'), 3)
const namespace = sometimes(mostly(namespaceName, anyOf('', '*')))
const plugin = mostly(fc.constant('sim'), anyOf('', 'zz', 'bare', 'bare'), 12)
const size = mostly(anyOf(0, 500, 1000, 2000, 5000, 2 ** 31), anyOf(-1, -2000))
const textMap = anyOf({}, { a: '1' }, { a: '2' }, { a: '' }, { b: '' }, { a: '1', b: '2' })
const topologies = few(mostly(anyOf({ Segments: { zone: 'a' } }, { Segments: { zone: 'b' } }), fc.constant({})))
const headers = sometimes(fc.record({ 'X-Nomad-CSI-Secrets': anyOf('a=3', 'c=4,b=5') }))

const capability = fc.record({
  AccessMode: mostly<string>(anyOf(...ACCESS_MODES), anyOf('', 'x'), 30),
  AttachmentMode: mostly<string>(fc.constant('file-system'), anyOf(...ATTACHMENT_MODES, 'block-device', ''), 5),
})

const volume = fc
  .record({
    ID: id,
    Name: sometimes(anyOf('', 'other'), 8),
    Namespace: sometimes(namespaceName, 6),
    PluginID: plugin,
    ExternalID: sometimes(externalId),
    CloneID: sometimes(externalId, 10),
    SnapshotID: sometimes(snapshotId, 10),
    Capacity: sometimes(size),
    RequestedCapacityMin: sometimes(size, 1),
    RequestedCapacityMax: sometimes(size),
    RequestedCapabilities: few(capability),
    RequestedTopologies: sometimes(fc.record({ Required: sometimes(topologies, 1), Preferred: sometimes(topologies) })),
    Topologies: sometimes(topologies, 8),
    MountOptions: sometimes(fc.record({ FSType: anyOf('', 'xfs'), MountFlags: anyOf(null, [], ['ro'], ['ro', 'x']) })),
    Parameters: sometimes(textMap),
    Context: sometimes(textMap),
    Secrets: sometimes(textMap),
    AccessMode: sometimes(anyOf(...ACCESS_MODES), 15),
    AttachmentMode: sometimes(anyOf(...ATTACHMENT_MODES), 15),
    Provider: sometimes(fc.constant('other'), 15),
  })
  .map((fields) => ({ ...fields, Name: fields.Name ?? fields.ID }))

const snapshot = fc.record({
  SourceVolumeID: id,
  Name: mostly(id, fc.constant('')),
  PluginID: sometimes(plugin),
  Secrets: sometimes(textMap),
  Parameters: sometimes(textMap),
})

const collection = anyOf(
  ...['Topologies', 'RequestedTopologies', 'RequestedCapabilities', 'MountOptions', 'Parameters', 'Context'],
  ...['RequestedTopologies.Required', 'RequestedTopologies.Preferred', 'ReadAllocs', 'WriteClaims', 'PastClaims'],
)
const filter = fc.oneof(
  fc.tuple(collection, anyOf('is nil', 'is not nil', 'is empty', 'is not empty')).map((parts) => parts.join(' ')),
  anyOf('Capacity == 1000', 'Capacity == 0', 'Schedulable == true', 'NodesHealthy == 1', 'Provider matches sim'),
  anyOf('Parameters.a == 1', 'a in Context', 'MountOptions.FSType == xfs', 'ControllerRequired == true'),
  anyOf('any Topologies as t { t is nil }', 'all Topologies as t { t.Segments.zone == a }', 'AccessMode is empty'),
)

const listQuery = fc
  .record({
    type: fc.constant('csi'),
    namespace: sometimes(mostly(fc.constant('*'), namespaceName, 1), 1),
    plugin_id: sometimes(plugin, 2),
    prefix: sometimes(anyOf('d', 'db', 'DB', 'db[', 'db[0]', 'db-', 'logs', 'l', 'b', 'db[0]x'), 1),
    per_page: sometimes(anyOf('1', '2')),
    next_token: sometimes(anyOf('default.db', 'default.e', 'team.db', 'team'), 6),
    reverse: sometimes(fc.constant('true'), 8),
    filter: sometimes(filter, 1),
  })
  // A listed difference: with both, Nomad's pages never end.
  .map((query) => (query.reverse ? { ...query, next_token: undefined } : query))
  // Another: there Nomad also runs the filter on other namespaces' volumes, and reports what fails.
  .map((query) =>
    query.plugin_id && query.prefix && query.namespace !== '*' ? { ...query, filter: undefined } : query,
  )

const storageQuery = fc.record({
  plugin_id: plugin,
  namespace,
  per_page: sometimes(anyOf('1', '2', '-1'), 1),
  next_token: sometimes(fc.oneof(externalId, snapshotId)),
})

const query = fc.record({ namespace })
const writing = (request: string) =>
  fc.record({
    line: line(request, id),
    query,
    body: fc.record({ Volumes: few(volume), Namespace: sometimes(namespaceName, 10) }),
    headers,
  })

const namespaceRequest = weighted<Request>(
  [
    3,
    fc.record({
      line: fc.constant('PUT /v1/namespace'),
      body: fc.record({
        Name: anyOf('team', 'team', 'team-b', 'a_b'),
        Description: sometimes(anyOf('a', 'b')),
        Meta: sometimes(textMap),
      }),
    }),
  ],
  [1, fc.record({ line: line('DELETE /v1/namespace/$', namespaceName) })],
  [1, fc.record({ line: line('GET /v1/namespace/$', namespaceName) })],
  [1, fc.record({ line: fc.constant('GET /v1/namespaces'), query: fc.record({ prefix: sometimes(anyOf('t', 'T')) }) })],
)

const searched = anyOf('d', 'db', 'DB', 'db[', 'og', 'te', 'team-', 'si')
const search = fc.record({
  line: anyOf('POST /v1/search', 'POST /v1/search/fuzzy'),
  query,
  body: fc.record({ Context: anyOf('volumes', 'volumes', 'namespaces', 'plugins'), Prefix: searched, Text: searched }),
})

export const storageRequest = weighted<Request>(
  [6, writing('PUT /v1/volume/csi/$/create')],
  [3, writing('PUT /v1/volume/csi/$')],
  [1, writing('PUT /v1/volumes')],
  [2, fc.record({ line: line('GET /v1/volume/csi/$', id), query })],
  [5, fc.record({ line: fc.constant('GET /v1/volumes'), query: listQuery })],
  [
    1,
    fc.record({
      line: line('DELETE /v1/volume/csi/$', id),
      query: fc.record({ namespace, force: sometimes(anyOf('true', 'false')) }),
    }),
  ],
  [1, fc.record({ line: line('DELETE /v1/volume/csi/$/delete', id), query, headers })],
  [
    2,
    fc.record({
      line: fc.constant('PUT /v1/volumes/snapshot'),
      query,
      body: fc.record({ Snapshots: few(snapshot) }),
      headers,
    }),
  ],
  [
    1,
    fc.record({
      line: fc.constant('DELETE /v1/volumes/snapshot'),
      query: fc.record({ plugin_id: plugin, snapshot_id: snapshotId, namespace }),
      headers,
    }),
  ],
  [1, fc.record({ line: anyOf('GET /v1/volumes/external', 'GET /v1/volumes/snapshot'), query: storageQuery, headers })],
  [3, namespaceRequest],
  [1, search],
)

/** Sends a request, and after a write compares what the plugin's storage holds. */
export async function sendAndInspect(player: Player, request: Request, options?: StepOptions): Promise<void> {
  await send(player, request, options)
  if (!/^(PUT|DELETE) \/v1\/volume/.test(request.line)) return
  await player.nomad.step('the storage', request.line.endsWith('snapshot') ? STORED_SNAPSHOTS : STORED_VOLUMES)
}

/** Beside sim there is a plugin without a controller. It outlives the history. */
export async function startBarePlugin({ nomad }: Player): Promise<void> {
  if ((await nomad.send('GET /v1/plugin/csi/bare')).status === 404) await nomad.startPlugin('bare', { type: 'node' })
}

export async function emptyStorage({ nomad }: Player): Promise<void> {
  for (const { ID, Namespace } of await nomad.call('GET /v1/volumes?type=csi&namespace=*')) {
    await nomad.call(`DELETE /v1/volume/csi/${encodeURI(ID)}?namespace=${Namespace}`)
  }
  for (const { ID } of (await nomad.call(STORED_SNAPSHOTS)).Snapshots) {
    await nomad.call(`DELETE /v1/volumes/snapshot?plugin_id=sim&snapshot_id=${encodeURI(ID)}`)
  }
  // Only a registered volume can be deleted.
  for (const { ExternalID } of (await nomad.call(STORED_VOLUMES)).Volumes) {
    await nomad.call('PUT /v1/volumes', volumeBody('left-over', { ExternalID }))
    await nomad.call('DELETE /v1/volume/csi/left-over/delete')
  }
  for (const { Name } of await nomad.call('GET /v1/namespaces')) {
    if (Name !== 'default') await nomad.call(`DELETE /v1/namespace/${Name}`)
  }
}
