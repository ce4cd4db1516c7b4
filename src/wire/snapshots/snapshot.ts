import type { Snapshot } from '../../domain/plugins/storage.ts'
import { bool, described, int64, map, slice, string, struct, type Of } from '../../lang/shape/shape.ts'
import { queryMeta, queryMetaFields } from '../query-meta.ts'
import { secretsShape } from '../volumes/shapes.ts'

export const snapshotShape = struct('structs.CSISnapshot', {
  CreateTime: described(int64, 'Seconds since 1970'),
  ExternalSourceVolumeID: string,
  ID: described(string, "The plugin's ID for the snapshot", 'snap-nightly'),
  IsReady: bool,
  Name: described(string, 'Empty in replies', 'nightly'),
  Parameters: map(string),
  PluginID: described(string, "Default: the volume's. Filled only in lists"),
  Secrets: secretsShape,
  SizeBytes: int64,
  SourceVolumeID: described(string, "Nomad's ID for the volume. Empty in replies", 'db'),
})

function snapshotReply(snapshot: Snapshot, pluginId = ''): Of<typeof snapshotShape> {
  return {
    CreateTime: snapshot.createdSeconds,
    ExternalSourceVolumeID: snapshot.volumeId,
    ID: snapshot.id,
    IsReady: snapshot.isReady,
    Name: '',
    Parameters: null,
    PluginID: pluginId,
    Secrets: null,
    SizeBytes: snapshot.bytes,
    SourceVolumeID: '',
  }
}

export const snapshotListShape = struct('structs.CSISnapshotResponse', {
  ...queryMetaFields,
  Snapshots: slice(snapshotShape),
})

export function createdSnapshotsReply(made: Snapshot[]): Of<typeof snapshotListShape> {
  return { ...queryMeta(), Snapshots: made.length > 0 ? made.map((snapshot) => snapshotReply(snapshot)) : null }
}

export function listedSnapshotsReply(
  page: Snapshot[],
  pluginId: string,
  nextToken: string,
): Of<typeof snapshotListShape> {
  return { ...queryMeta({ nextToken }), Snapshots: page.map((snapshot) => snapshotReply(snapshot, pluginId)) }
}
