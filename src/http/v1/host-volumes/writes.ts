import { createHostVolume, registerHostVolume } from '../../../cluster/host-volumes/create.ts'
import { deleteHostVolume } from '../../../cluster/host-volumes/remove.ts'
import type { Capability } from '../../../domain/acl/capabilities.ts'
import * as refuse from '../../../domain/refusals/host-volumes.ts'
import { resourceNotFound } from '../../../domain/refusals/http.ts'
import { invalidForce } from '../../../domain/refusals/volumes.ts'
import { bool, described, nullable, optional, struct, type Of } from '../../../lang/shape/shape.ts'
import { addressingOf, writeRequestFields } from '../../../wire/addressing.ts'
import {
  hostVolumeRequestOf,
  hostVolumeWriteReply,
  hostVolumeWriteShape,
  storedHostVolumeShape,
} from '../../../wire/host-volumes/host-volume.ts'
import { indexReply, indexShape } from '../../../wire/query-meta.ts'
import { inNamespace, inNamespacesOf } from '../../needs.ts'
import { indexHeader } from '../../reply/meta.ts'
import { PUT_OR_POST, route, type Answer, type RequestContext } from '../../route.ts'
import { isForced } from '../volumes/requests.ts'

export const PATHS_HINT = 'Host volumes have PUT create, PUT register, GET ID and DELETE ID.'

/** Nomad looks at the first step of the path alone. */
export const oneVolume = {
  url: '/v1/volume/host/:id',
  aliases: ['/v1/volume/host/:id/*'],
  beforeBody({ param }: RequestContext): void {
    if (param('id') === '') throw resourceNotFound(PATHS_HINT)
  },
}

function requestShape(name: string, example?: object) {
  const Volume = described(nullable(storedHostVolumeShape), 'The volume', example)
  return struct(name, { ...writeRequestFields, PolicyOverride: bool, Volume })
}

type WriteCall = RequestContext<Of<ReturnType<typeof requestShape>>>

function writing(action: 'create' | 'register', capability: Capability, write: typeof createHostVolume) {
  const namespacesOf = ({ body, namespace }: WriteCall): string[] =>
    body.Volume ? [body.Volume.Namespace || namespace] : []
  return {
    method: PUT_OR_POST,
    url: `/v1/volume/host/${action}`,
    aliases: [`/v1/volume/host/${action}/*`],
    needs: inNamespacesOf(namespacesOf, capability),
    addressing: addressingOf,
    reply: hostVolumeWriteShape,
    async handle({ cluster, body, namespace }: WriteCall): Promise<Answer> {
      if (!body.Volume) throw refuse.missingDefinition()
      const { volume, index } = await write(cluster, hostVolumeRequestOf(body.Volume, namespace))
      return { headers: indexHeader(index), body: hostVolumeWriteReply(volume, index) }
    },
  }
}

export const writeRoutes = [
  route({
    ...writing('create', 'host-volume-create', createHostVolume),
    name: 'createHostVolume',
    summary: 'Create a host volume',
    description:
      'Without a `NodeID` it goes to the first node that fits and has no volume of that name. With an `ID` it is an ' +
      'update. The reply always says `pending`.',
    body: requestShape('structs.HostVolumeCreateRequest', { Name: 'scratch', PluginID: 'mkdir' }),
    refusals: () => [refuse.invalidVolume([refuse.missingName()]), refuse.onNode('Create', refuse.nameTaken())],
  }),
  route({
    ...writing('register', 'host-volume-register', registerHostVolume),
    name: 'registerHostVolume',
    summary: 'Register a path on a node as a host volume',
    description:
      'The volume needs a `Name`, a `HostPath`, and a `NodeID` from `GET /v1/nodes`. The path counts as existing, unless a fault says otherwise.',
    body: requestShape('structs.HostVolumeRegisterRequest'),
    refusals: () => [refuse.registrationLacks('node ID')],
  }),
  route({
    ...oneVolume,
    method: 'DELETE',
    name: 'deleteHostVolume',
    summary: 'Delete a host volume',
    needs: inNamespace('host-volume-delete'),
    query: { force: optional(bool, 'Forget a volume whose node is down, or has been purged') },
    reply: indexShape('structs.HostVolumeDeleteResponse'),
    refusals: () => [refuse.noVolumeToDelete('scratch'), refuse.nodeIsGone(), invalidForce()],
    beforeAuth: isForced,
    async handle(call) {
      const { cluster, namespace, param } = call
      const index = await deleteHostVolume(cluster, { namespace, id: param('id') }, isForced(call))
      return { headers: indexHeader(index), body: indexReply(index) }
    },
  }),
]
