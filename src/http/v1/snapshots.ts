import { createSnapshots, deleteSnapshot, type SnapshotRequest } from '../../cluster/snapshots/snapshots.ts'
import { listSnapshots } from '../../cluster/volumes/external.ts'
import { combined } from '../../domain/refusal.ts'
import { cannotListSnapshots, noSuchPlugin, noSuchSnapshotSource, nullSnapshot } from '../../domain/refusals/volumes.ts'
import { Secrets } from '../../domain/secrets.ts'
import { described, nullable, slice, string, struct, type Of } from '../../lang/shape/shape.ts'
import { addressingOf, writeRequestFields } from '../../wire/addressing.ts'
import {
  createdSnapshotsReply,
  listedSnapshotsReply,
  snapshotListShape,
  snapshotShape,
} from '../../wire/snapshots/snapshot.ts'
import { queryHeaders, withQueryHeaders } from '../reply/meta.ts'
import { checkReadOptions } from '../request/read-options.ts'
import { PUT_OR_POST, route, type Resource } from '../route.ts'
import {
  CHANGES_STORAGE,
  headerSecrets,
  LISTS_VOLUMES,
  PLUGIN_PAGE_QUERY,
  pluginPage,
  SECRETS_HEADER,
} from './volumes/requests.ts'

const url = '/v1/volumes/snapshot'

function requestOf(sent: Of<typeof snapshotShape> | null, namespace: string): SnapshotRequest {
  if (!sent) throw nullSnapshot()
  return {
    namespace,
    volumeId: sent.SourceVolumeID,
    name: sent.Name,
    pluginId: sent.PluginID,
    secrets: new Secrets(sent.Secrets),
    parameters: sent.Parameters ?? {},
  }
}

const create = route({
  method: PUT_OR_POST,
  url,
  name: 'createSnapshots',
  summary: 'Snapshot volumes',
  description: "The plugin gets the volume's stored secrets together with those in the body.",
  needs: CHANGES_STORAGE,
  body: described(
    struct('structs.CSISnapshotCreateRequest', { ...writeRequestFields, Snapshots: slice(nullable(snapshotShape)) }),
    'The snapshots to take',
    { Snapshots: [{ SourceVolumeID: 'db', Name: 'nightly' }] },
  ),
  reply: snapshotListShape,
  refusals: () => [combined([noSuchSnapshotSource('default', 'db')])],
  addressing: addressingOf,
  async handle(call) {
    const requests = (call.body.Snapshots ?? []).map((sent) => requestOf(sent, call.namespace))
    const made = await createSnapshots(call.cluster, requests)
    return withQueryHeaders(createdSnapshotsReply(made))
  },
})

const list = route({
  method: 'GET',
  url,
  name: 'listSnapshots',
  summary: "List a plugin's snapshots",
  needs: LISTS_VOLUMES,
  query: PLUGIN_PAGE_QUERY,
  requestHeaders: SECRETS_HEADER,
  reply: snapshotListShape,
  refusals: () => [noSuchPlugin('ebs'), cannotListSnapshots('sim')],
  beforeAuth: checkReadOptions,
  async handle(call) {
    const pluginId = call.query.get('plugin_id') ?? ''
    const page = await listSnapshots(call.cluster, pluginId, pluginPage(call), headerSecrets(call))
    return withQueryHeaders(listedSnapshotsReply(page.entries, pluginId, page.nextToken))
  },
})

const remove = route({
  method: 'DELETE',
  url,
  name: 'deleteSnapshot',
  summary: 'Delete a snapshot',
  needs: CHANGES_STORAGE,
  query: {
    plugin_id: described(string, 'The plugin that holds it', 'sim'),
    snapshot_id: described(string, 'Its ID', 'snap-nightly'),
  },
  requestHeaders: SECRETS_HEADER,
  refusals: () => [combined([noSuchPlugin('ebs')])],
  async handle(call) {
    const { cluster, query } = call
    await deleteSnapshot(cluster, query.get('plugin_id') ?? '', query.get('snapshot_id') ?? '', headerSecrets(call))
    return { headers: queryHeaders(0, false) }
  },
})

export const snapshots: Resource = {
  name: 'Snapshots',
  description: 'Snapshots live in the plugin alone; Nomad passes these requests on.',
  routes: [create, list, remove],
}
