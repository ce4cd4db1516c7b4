import { capability, hostVolumeBody } from '../../../support/host-volumes.ts'
import { scenario } from '../../harness/scenario.ts'
import { create, CREATE, NOBODY, PATHS, REGISTER, untilReported } from './_host-volumes.ts'

const setups = { 'node-1': { hostVolumes: { logs: {} }, hostPlugins: { lvm: { capacity: 200 } } } }

const BAD_BODIES = [
  ...[undefined, {}, [], { Volume: 1 }, { PolicyOverride: 1 }, { Namespace: 1 }],
  ...[
    { Name: 1 },
    { State: 1 },
    { Allocations: 1 },
    { Constraints: 1 },
    { RequestedCapabilities: [{ AccessMode: 1 }] },
  ].map((Volume) => ({ Volume })),
]

const BAD_FIELDS = [
  { Name: '' },
  { ID: 'disk' },
  { RequestedCapacityMinBytes: 10 },
  { RequestedCapacityMaxBytes: -1 },
  { RequestedCapabilities: [{ AccessMode: 'multi-node-multi-writer', AttachmentMode: 'file-system' }] },
  { RequestedCapabilities: [null, {}, capability('writer', 'x')], Name: '', ID: 'x', RequestedCapacityMinBytes: 3 },
  {
    Constraints: [
      {},
      { Operand: 'distinct_hosts' },
      { Operand: 'distinct_property' },
      { LTarget: '${x}', Operand: '=' },
    ],
  },
  { Namespace: '*' },
  { Namespace: 'nope', ID: NOBODY },
  { ID: NOBODY, NodeID: NOBODY },
  { NodeID: NOBODY, NodePool: 'nope' },
  { NodeID: 'node-1' },
  { NodeID: 'z'.repeat(36) },
  { NodePool: 'nope' },
  { NodePool: 'all' },
]

const BAD_PARAMETERS = [
  { mode: 'rwx' },
  { mode: '99' },
  { mode: '' },
  { mode: '7'.repeat(14) },
  { uid: 'bob' },
  { gid: '9'.repeat(20) },
  { size: '1' },
]

export default scenario({ setups }, async (nomad) => {
  const [{ ID: NodeID, HostVolumes }] = await nomad.call('GET /v1/nodes')
  const HostPath = HostVolumes.logs.Path
  const send = (line: string, fields: object) =>
    nomad.step(JSON.stringify(fields), line, { body: hostVolumeBody('new', { NodeID, HostPath, ...fields }), ...PATHS })
  const id = await create(nomad, 'db', { PluginID: 'lvm' })
  const orphan = (await nomad.call(REGISTER, hostVolumeBody('orphan', { NodeID, HostPath, PluginID: 'gone' }))).Volume
    .ID
  await untilReported(nomad)

  for (const line of [CREATE, REGISTER]) {
    for (const body of BAD_BODIES) await nomad.step(`the body ${JSON.stringify(body)}`, line, { body })
    for (const fields of BAD_FIELDS) await send(line, fields)
    await send(line, { Name: 'db', Parameters: { size: '1' } })
    const moved = { Name: 'db', NodeID: NOBODY, NodePool: 'all', RequestedCapacityMaxBytes: 50 }
    await nomad.step('an update that moves and shrinks', line, {
      body: hostVolumeBody('', { ID: id, HostPath, ...moved }),
    })
    await nomad.step('an update to a name in use', line, {
      body: hostVolumeBody('orphan', { ID: id, NodeID, HostPath }),
    })
    await nomad.step('a node in capitals', line, {
      body: hostVolumeBody('new', { NodeID: NodeID.toUpperCase(), HostPath }),
    })
  }
  for (const Parameters of BAD_PARAMETERS) await send(CREATE, { Parameters })
  for (const PluginID of ['', '../mkdir', 'constructor']) await send(CREATE, { PluginID, Name: 'db' })
  for (const fields of [
    { Name: 'db' },
    { PluginID: '' },
    { NodePool: 'all' },
    { Constraints: [{ LTarget: '${meta.x}', Operand: 'is_set' }] },
  ]) {
    await send(CREATE, { NodeID: '', ...fields })
  }
  for (const fields of [
    { NodeID: '', HostPath: '' },
    { HostPath: '', Name: '' },
  ])
    await send(REGISTER, fields)

  await nomad.target.setFaults(
    ['CreateVolume', 'DeleteVolume'].map((rpc) => ({ plugin: 'lvm', rpc, code: 'INTERNAL', message: 'no space left' })),
  )
  await send(CREATE, { PluginID: 'lvm' })
  await nomad.step('a plugin that cannot delete', `DELETE /v1/volume/host/${id}?force=true`)
  await nomad.target.setFaults([{ plugin: 'mkdir', rpc: 'ValidateVolumeCapabilities', code: 'NOT_FOUND', message: '' }])
  await send(REGISTER, { HostPath: '/no/such/path' })
  await nomad.step('a plugin that does not exist', `DELETE /v1/volume/host/${orphan}?force=true`)

  for (const request of [
    ...[
      'GET host/',
      'GET host',
      'GET host/db',
      'GET host/create',
      'GET host/a/b',
      'PUT host/',
      'PUT host/db',
      'PUT host/db/create',
    ],
    ...['POST host/create/x', 'PATCH host/db', 'HEAD host/db', 'DELETE host/', 'DELETE host/create', 'DELETE host/a/b'],
    ...['DELETE host/db?force=x', 'DELETE host/db?force=', `DELETE host/${id}?namespace=*`],
  ]) {
    await nomad.step('a wrong path', request.replace(' ', ' /v1/volume/'))
  }
  for (const request of [
    'GET claim',
    'GET claim/x',
    'PUT claim/x',
    'DELETE claim/',
    'DELETE claim/x',
    'DELETE claim/x/y',
    'PUT claims',
  ]) {
    await nomad.step('a wrong path of claims', request.replace(' ', ' /v1/volumes/'))
  }
  await nomad.step('nothing has changed', 'GET /v1/volumes?type=host', { unordered: true })
})
