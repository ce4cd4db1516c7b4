import type { StoredBatch } from '../../../cluster/volumes/batch.ts'
import { createVolumes } from '../../../cluster/volumes/create.ts'
import { registerVolumes } from '../../../cluster/volumes/register.ts'
import { deleteVolume, deregisterVolume } from '../../../cluster/volumes/remove.ts'
import { combined, type Refusal } from '../../../domain/refusal.ts'
import {
  fixedField,
  invalidFields,
  invalidForce,
  noController,
  noPluginNamed,
  noVolumeToRemove,
  volumeInUse,
} from '../../../domain/refusals/volumes.ts'
import type { Volume, VolumeName } from '../../../domain/volumes/volume.ts'
import {
  bool,
  described,
  int64,
  nullable,
  optional,
  slice,
  string,
  struct,
  type Of,
} from '../../../lang/shape/shape.ts'
import { addressingOf, writeRequestFields } from '../../../wire/addressing.ts'
import { present, volumeOfDefinition } from '../../../wire/volumes/definition.ts'
import { holdersBy } from '../../../wire/volumes/holders.ts'
import { volumeBatchReply, volumeReply } from '../../../wire/volumes/replies.ts'
import { volumeBatchShape, volumeDefinitionShape } from '../../../wire/volumes/shapes.ts'
import { all, inNamespace, inNamespacesOf, plugin, type Need } from '../../needs.ts'
import { queryHeaders, withQueryHeaders } from '../../reply/meta.ts'
import { lacking, namespacesWith } from '../../rights.ts'
import { PUT_OR_POST, route, type Answer, type RequestContext } from '../../route.ts'
import { CHANGES_STORAGE, headerSecrets, heldByNoOtherNode, isForced, SECRETS_HEADER } from './requests.ts'

const EXAMPLE = {
  PluginID: 'sim',
  RequestedCapabilities: [{ AccessMode: 'single-node-writer', AttachmentMode: 'file-system' }],
}

function batchShape(name: string, examples: object[]) {
  const shape = struct(name, {
    ...writeRequestFields,
    PolicyOverride: bool,
    Timestamp: int64,
    Volumes: slice(nullable(volumeDefinitionShape)),
  })
  return described(shape, 'The volumes. The ID in the path is ignored', { Volumes: examples })
}

type BatchCall = RequestContext<Of<ReturnType<typeof batchShape>>>

/** The volumes before the first that the token may not write, and the refusal that is then due. */
function batchOf(call: BatchCall): [Volume[], Refusal?] {
  const volumes = (call.body.Volumes ?? []).map((sent) => volumeOfDefinition(present(sent, 'Volumes'), call.namespace))
  const denial = lacking(WRITES_BATCH, call)
  if (!denial) return [volumes]
  const mayWrite = namespacesWith(inNamespace('csi-write-volume'), call)
  const forbidden = volumes.findIndex(({ namespace }) => !mayWrite(namespace))
  if (forbidden <= 0) throw denial
  return [volumes.slice(0, forbidden), denial]
}

function namedInBody(call: BatchCall): VolumeName[] {
  return (call.body.Volumes ?? []).map((sent) => ({
    namespace: sent?.Namespace || call.namespace,
    id: sent?.ID ?? '',
  }))
}

function namedInPath({ namespace, param }: RequestContext): VolumeName {
  return { namespace, id: param('id') }
}

const namespacesOf = (call: BatchCall): string[] => namedInBody(call).map(({ namespace }) => namespace)
const writingIn = (where: typeof namespacesOf): Need<BatchCall['body']> =>
  all(inNamespacesOf(where, 'csi-write-volume'), plugin('read'), heldByNoOtherNode(namedInBody))
/** Nomad checks the right to write a volume only when that volume's turn comes. */
const WRITES_BATCH: Need<BatchCall['body']> = {
  ...writingIn(namespacesOf),
  demandsAtFirst: writingIn((call) => namespacesOf(call).slice(0, 1)).demands,
}
const NOT_HELD_ELSEWHERE = heldByNoOtherNode((call) => [namedInPath(call)])

function batchAnswer({ cluster }: RequestContext, { index, volumes }: StoredBatch): Answer {
  const replies = volumes.map((volume) =>
    volumeReply(volume, volume.health, holdersBy(cluster.store.claims.ofVolume(volume.namespace, volume.id))),
  )
  return withQueryHeaders(volumeBatchReply(index, replies))
}

const writesBatch = {
  needs: WRITES_BATCH,
  addressing: addressingOf,
  reply: volumeBatchShape,
}

const register = route({
  ...writesBatch,
  method: 'PUT',
  url: '/v1/volume/csi/:id',
  name: 'registerVolumes',
  summary: 'Register volumes that exist in storage',
  description: 'A known ID is updated, and grown if its minimum capacity rises.',
  params: { id: described(string, 'Ignored', 'imported') },
  body: batchShape('structs.CSIVolumeRegisterRequest', [
    { ...EXAMPLE, ID: 'imported', Name: 'imported', ExternalID: 'vol-imported' },
  ]),
  refusals: () => [invalidFields(['missing plugin id']), noPluginNamed('ebs')],
  handle: async (call) => batchAnswer(call, await registerVolumes(call.cluster, ...batchOf(call))),
})

const create = route({
  ...writesBatch,
  method: 'PUT',
  url: '/v1/volume/csi/:id/create',
  name: 'createVolumes',
  summary: 'Create volumes in storage, and register them',
  description: 'With `CloneID` it copies a volume, and with `SnapshotID` it restores one. A known ID is updated.',
  body: batchShape(
    'structs.CSIVolumeCreateRequest',
    ['db', 'cache', 'old'].map((id) => ({ ...EXAMPLE, ID: id, Name: id })),
  ),
  refusals: () => [noController('nfs'), combined([combined([fixedField('name')])])],
  handle: async (call) => batchAnswer(call, await createVolumes(call.cluster, ...batchOf(call))),
})

const deregister = route({
  method: 'DELETE',
  url: '/v1/volume/csi/:id',
  name: 'deregisterVolume',
  summary: 'Deregister a volume, and leave it in storage',
  params: { id: described(string, "The volume's ID", 'imported') },
  needs: all(inNamespace('csi-write-volume'), NOT_HELD_ELSEWHERE),
  query: { force: optional(bool, 'Drop the claims of allocations that have stopped') },
  refusals: () => [noVolumeToRemove('default', 'db'), volumeInUse('db'), invalidForce()],
  beforeAuth: isForced,
  async handle(call) {
    return { headers: queryHeaders(await deregisterVolume(call.cluster, namedInPath(call), isForced(call))) }
  },
})

const remove = route({
  method: 'DELETE',
  url: '/v1/volume/csi/:id/delete',
  name: 'deleteVolume',
  summary: 'Delete a volume from storage, and deregister it',
  params: { id: described(string, "The volume's ID", 'old') },
  needs: all(CHANGES_STORAGE, NOT_HELD_ELSEWHERE),
  requestHeaders: SECRETS_HEADER,
  refusals: () => [noVolumeToRemove('default', 'db'), volumeInUse('db')],
  async handle(call) {
    return { headers: queryHeaders(await deleteVolume(call.cluster, namedInPath(call), headerSecrets(call))) }
  },
})

export const writeRoutes = [
  register,
  { ...register, name: 'registerVolumeBatch', method: PUT_OR_POST, url: '/v1/volumes' },
  create,
  deregister,
  remove,
]
