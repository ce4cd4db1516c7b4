// From a volume as clients write it to the record.
import { malformedInput } from '../../domain/refusals/http.ts'
import { Secrets } from '../../domain/secrets.ts'
import { MountFlags } from '../../domain/volumes/mount-options.ts'
import type { Topology, Volume } from '../../domain/volumes/volume.ts'
import type { Of } from '../../lang/shape/shape.ts'
import { ZERO_TIME } from '../../lang/time.ts'
import type { volumeDefinitionShape } from './shapes.ts'

type Definition = Of<typeof volumeDefinitionShape>

/** Nomad stores even the fields that it later works out for itself, and echoes them. */
export function volumeOfDefinition(sent: Definition, namespace: string): Volume {
  const { MountOptions: mount, RequestedTopologies: requested } = sent
  return {
    namespace: sent.Namespace || namespace,
    id: sent.ID,
    name: sent.Name,
    pluginId: sent.PluginID,
    externalId: sent.ExternalID,
    cloneId: sent.CloneID,
    snapshotId: sent.SnapshotID,
    capacity: sent.Capacity,
    requestedMin: sent.RequestedCapacityMin,
    requestedMax: sent.RequestedCapacityMax,
    accessMode: sent.AccessMode,
    attachmentMode: sent.AttachmentMode,
    capabilities: (sent.RequestedCapabilities ?? [])
      .map((capability) => present(capability, 'RequestedCapabilities'))
      .map(({ AccessMode, AttachmentMode }) => ({ accessMode: AccessMode, attachmentMode: AttachmentMode })),
    topologies: topologiesOf(sent.Topologies),
    requestedTopologies: requested && {
      required: topologiesOf(requested.Required),
      preferred: topologiesOf(requested.Preferred),
    },
    mountOptions: mount && { fsType: mount.FSType, flags: mount.MountFlags && new MountFlags(mount.MountFlags) },
    parameters: sent.Parameters,
    context: sent.Context,
    secrets: new Secrets(sent.Secrets),
    resourceExhausted: sent.ResourceExhausted === ZERO_TIME ? null : sent.ResourceExhausted,
    createTime: sent.CreateTime,
    modifyTime: sent.ModifyTime,
    createIndex: sent.CreateIndex,
    modifyIndex: sent.ModifyIndex,
    health: {
      schedulable: sent.Schedulable,
      provider: sent.Provider,
      providerVersion: sent.ProviderVersion,
      controllerRequired: sent.ControllerRequired,
      controllersHealthy: sent.ControllersHealthy,
      controllersExpected: sent.ControllersExpected,
      nodesHealthy: sent.NodesHealthy,
      nodesExpected: sent.NodesExpected,
    },
  }
}

export function present<T>(item: T | null, list: string): T {
  if (item === null) throw malformedInput(`${list} must not hold null`)
  return item
}

function topologiesOf(sent: Definition['Topologies']): (Topology | null)[] | null {
  return sent && sent.map((topology) => topology && { segments: topology.Segments })
}
