// Requests to host volumes, for two sets. A volume is remembered as a, b or c, and a node as first or second.
import fc from 'fast-check'
import { NOBODY, PATHS } from '../../../parity/scenarios/host-volumes/_host-volumes.ts'
import type { StepOptions } from '../../../parity/harness/session.ts'
import { capability } from '../../../support/host-volumes.ts'
import { anyOf, few, mostly, sometimes, weighted } from '../choices.ts'
import type { Player } from '../history.ts'
import { send, type Request } from '../requests.ts'

export const SETUP = { hostVolumes: { logs: {} }, hostPlugins: { lvm: {}, fixed: { capacity: 200 } } }

/** A node never gives up the old name of a renamed volume, so each history has names of its own. */
export const volumeName = anyOf('@names.db', '@names.db', '@names.cache')
const accessMode = anyOf('writer', 'reader-only', 'single-writer', 'multi-writer')

const slot = anyOf('a', 'b', 'c')
const id = slot.map((name) => `@${name}.ID`)
const nodeId = mostly(anyOf('@first.ID', '@second.ID'), anyOf(NOBODY, 'node-1'), 20)
const namespace = mostly<string | undefined>(anyOf(undefined, undefined, undefined, 'team'), anyOf('*', 'nope'), 20)
const pool = sometimes(anyOf('default', 'default', 'all', 'nope'), 10)
const size = anyOf(100, 200, 300, 2n ** 62n, -1)

const modes = mostly<object | null>(
  fc
    .tuple(accessMode, mostly(fc.constant('file-system'), fc.constant('block-device')))
    .map((pair) => capability(...pair)),
  anyOf(null, {}, { AccessMode: 'multi-node-multi-writer', AttachmentMode: 'file-system' }),
  30,
)
const constraint = mostly<object>(
  fc.record({ LTarget: fc.constant('${node.unique.id}'), Operand: anyOf('=', '!='), RTarget: nodeId }),
  anyOf({ Operand: 'distinct_hosts' }, { LTarget: '${meta.rack}', Operand: 'is_set' }, { LTarget: 'a', Operand: '~' }),
  6,
)

const volume = {
  ID: sometimes(mostly(id, fc.constant('disk'), 20), 2),
  Name: mostly(volumeName, fc.constant(''), 30),
  Namespace: sometimes(namespace, 5),
  NodePool: pool,
  CapacityBytes: sometimes(size),
  RequestedCapacityMinBytes: sometimes(size, 6),
  RequestedCapacityMaxBytes: sometimes(size, 2),
  RequestedCapabilities: mostly<unknown>(fc.array(modes, { maxLength: 4 }), fc.constant(undefined), 3),
  // With two bad parameters, Nomad names either.
  Parameters: sometimes(anyOf({}, { mode: '0755' }, { uid: '0', gid: '0' }, { mode: '8' }, { tier: 'fast' }), 4),
  Constraints: sometimes(few(constraint), 4),
}
const plugin = mostly(anyOf('mkdir', 'mkdir', 'lvm', 'fixed'), anyOf('', 'nope'), 8)

const write = (action: string, fields: Record<string, fc.Arbitrary<unknown>>) =>
  fc.record({
    line: fc.constant(`PUT /v1/volume/host/${action}`),
    query: fc.record({ namespace }),
    body: fc.record({ Volume: fc.record({ ...volume, ...fields }) }),
    remember: slot,
  })

export const hostVolumeRequest = weighted<Request>(
  [7, write('create', { PluginID: plugin, NodeID: sometimes(nodeId, 1) })],
  [
    3,
    write('register', {
      PluginID: sometimes(plugin),
      NodeID: mostly(nodeId, anyOf('')),
      HostPath: mostly(anyOf('@logs.Path'), anyOf('')),
    }),
  ],
  [
    4,
    fc.record({
      line: id.map((one) => `DELETE /v1/volume/host/${one}`),
      query: fc.record({ namespace, force: sometimes(anyOf('true', 'x'), 8) }),
    }),
  ],
  [3, fc.record({ line: id.map((one) => `GET /v1/volume/host/${one}`), query: fc.record({ namespace }) })],
  [
    3,
    fc.record({
      line: fc.constant('GET /v1/volumes'),
      query: fc.record({
        type: fc.constant('host'),
        namespace: mostly(namespace, fc.constant('*'), 2),
        prefix: sometimes(fc.oneof(id, volumeName)),
        node_id: sometimes(nodeId),
        node_pool: pool,
        filter: sometimes(
          anyOf('PluginID == mkdir', 'CapacityBytes != 0', 'mode in Parameters', 'Constraints is empty'),
          4,
        ),
      }),
    }),
  ],
)

/** Nomad's node IDs are random, so the nodes are known by the order of theirs. */
export async function meetNodes({ nomad, memory, scope }: Player): Promise<void> {
  const nodes: any[] = await nomad.call('GET /v1/nodes')
  memory.set('first', nodes[0]).set('second', nodes.at(-1)).set('logs', nodes[0].HostVolumes.logs)
  memory.set('names', { db: `${scope}-db`, cache: `${scope}-cache` })
  for (const [at, { ID }] of nodes.entries()) nomad.name(ID, `node ${at + 1} by ID`)
  await nomad.call('PUT /v1/namespace', { Name: 'team' })
}

export async function sendToVolumes(player: Player, request: Request, options?: StepOptions) {
  const query = Object.fromEntries(Object.entries(request.query ?? {}).filter(([, value]) => value !== undefined))
  const reply = await send(
    player,
    { ...request, query, remember: undefined },
    { ...PATHS, unordered: true, ...options },
  )
  if (request.remember && reply.status === 200) player.memory.set(request.remember, reply.json.Volume)
  // A listed difference: once a plugin has failed an update, Nomad's node gives the volume's name to another.
  const updated = /^@(\w+)\.ID$/.exec((request.body as any)?.Volume?.ID ?? '')?.[1]
  if (updated && reply.text.startsWith('HostVolume.Create error: invalid value')) {
    await deleteVolume(player, player.memory.get(updated))
  }
  return reply
}

export async function deleteVolumes(player: Player): Promise<void> {
  for (const volume of await player.nomad.call('GET /v1/volumes?type=host&namespace=*'))
    await deleteVolume(player, volume)
}

async function deleteVolume({ nomad }: Player, { ID, Namespace }: any): Promise<void> {
  const path = `/v1/volume/host/${ID}?namespace=${Namespace}`
  const { Name, NodeID, PluginID } = await nomad.call(`GET ${path}`)
  // One that was registered with a plugin that does not exist cannot be deleted as it is.
  if (PluginID === 'nope')
    await nomad.call('PUT /v1/volume/host/create', { Volume: { ID, Namespace, Name, NodeID, PluginID: 'lvm' } })
  await nomad.call(`DELETE ${path}`)
}
