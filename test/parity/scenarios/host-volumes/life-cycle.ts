import { capability, hostVolumeBody } from '../../../support/host-volumes.ts'
import { scenario } from '../../harness/scenario.ts'
import { eventsIn, replay } from '../watch/_events.ts'
import { create, CREATE, NOBODY, PATHS, REGISTER, untilReported } from './_host-volumes.ts'

const setups = {
  'node-1': {
    hostVolumes: { certs: { readOnly: true }, logs: {} },
    hostPlugins: { lvm: {}, fixed: { capacity: 200 } },
  },
}
const names = (volumes: any[]) => volumes.map(({ Name }) => Name).sort()

export default scenario({ setups }, async (nomad) => {
  const [{ ID: NodeID, HostVolumes }] = await nomad.call('GET /v1/nodes')
  const write = async (title: string, line: string, body: unknown) =>
    (await nomad.step(title, line, { body, ...PATHS })).json?.Volume.ID
  const read = (title: string, id: string) => nomad.step(title, `GET /v1/volume/host/${id}`, PATHS)
  const noteNode = async (title: string) =>
    nomad.note(title, (await nomad.call(`GET /v1/node/${NodeID}`)).HostVolumes, PATHS)

  await nomad.step('an empty list', 'GET /v1/volumes?type=host')
  await nomad.step('no claims', 'GET /v1/volumes/claims')
  await read('a read before any write', NOBODY)
  nomad.note('static volumes, in the stub', HostVolumes, PATHS)
  const { Attributes } = await nomad.call(`GET /v1/node/${NodeID}`)
  nomad.note(
    'plugins',
    Object.entries(Attributes)
      .filter(([key]) => key.includes('host_volume'))
      .sort(),
  )

  const id = await write(
    'create',
    CREATE,
    hostVolumeBody('db', {
      Parameters: { mode: '0755' },
      Constraints: [{ LTarget: '${attr.kernel.name}', Operand: '=', RTarget: 'linux' }],
      RequestedCapacityMinBytes: 5,
      RequestedCapacityMaxBytes: 2n ** 63n - 1n,
      ...{ State: 'ready', HostPath: '/ignored', CapacityBytes: 3, CreateTime: 5 },
    }),
  )
  await untilReported(nomad)
  await read('read', id)
  await nomad.step('list', 'GET /v1/volumes?type=host')
  await write('an update empties what it leaves out', CREATE, { Volume: { ID: id, Name: 'db' } })
  await read('read it updated', id)
  await write('mkdir passes over parameters now', CREATE, hostVolumeBody('db', { ID: id, Parameters: { mode: 'rwx' } }))
  const sized = { RequestedCapacityMinBytes: 7, RequestedCapacityMaxBytes: 9, RequestedCapabilities: [] }
  await write('another plugin', CREATE, hostVolumeBody('db', { ID: id, PluginID: 'lvm', Constraints: [], ...sized }))
  await write('a new name', CREATE, {
    Volume: { ID: id, Name: 'database', RequestedCapabilities: [capability('reader-only', 'block-device')] },
  })
  await untilReported(nomad)
  await noteNode('the node lists both names')
  await write('the old name stays taken', CREATE, hostVolumeBody('db'))
  await nomad.step('delete', `DELETE /v1/volume/host/${id}`)
  await nomad.step('delete again', `DELETE /v1/volume/host/${id}`)
  await read('read it deleted', id)
  nomad.note('events', eventsIn(await replay(nomad, 'the stream', 'topic=HostVolume&index=1')), PATHS)
  nomad.note(
    'events by name',
    eventsIn(await replay(nomad, 'by name', 'topic=HostVolume:database&index=1')).map(({ Type }) => Type),
  )

  const HostPath = HostVolumes.logs.Path
  const registered = await write('register', REGISTER, {
    Volume: { Name: 'media', NodeID, HostPath, CapacityBytes: 50, RequestedCapacityMaxBytes: 9 },
  })
  await untilReported(nomad)
  await read('read it registered', registered)
  await write('update by register', REGISTER, {
    Volume: { ID: registered, Name: 'media', NodeID, HostPath, Parameters: { a: 'b' } },
  })
  await write('update by create, with no plugin', CREATE, { Volume: { ID: registered, Name: 'media' } })
  await write(
    'a size of the plugin',
    CREATE,
    hostVolumeBody('fixed', { PluginID: 'fixed', RequestedCapacityMaxBytes: 10 }),
  )
  const hiding = await write('the name of a static volume', CREATE, hostVolumeBody('certs'))
  await read('it is ready at once', hiding)
  await untilReported(nomad)
  await noteNode('it hides the static one')
  await nomad.call(`DELETE /v1/volume/host/${hiding}`)
  await untilReported(nomad, [hiding])
  await noteNode('and takes it along')

  await nomad.call('PUT /v1/namespace', { Name: 'team' })
  const inTeam = await create(nomad, 'mine', { Namespace: 'team' })
  await create(nomad, 'm ü/[0]')
  await untilReported(nomad)
  for (const query of [
    ...['', 'namespace=*', 'namespace=nope', 'prefix=m', 'prefix=m&namespace=*', 'plugin_id=lvm', 'node_id=x'],
    ...[`node_id=${NodeID}&prefix=med`, 'node_pool=default', 'node_pool=all', 'filter=CapacityBytes==200'],
    ...['filter=Parameters.a==b', 'filter=Allocations+is+empty', 'filter=Size==1'],
  ]) {
    await nomad.step(`list by ${query.replace(NodeID, 'ID')}`, `GET /v1/volumes?type=host&${query}`, { pick: names })
  }
  nomad.note(
    'by the start of an ID',
    names(await nomad.call(`GET /v1/volumes?type=host&prefix=${registered.slice(0, 7)}`)),
  )
  const all = (await nomad.call('GET /v1/volumes?type=host&namespace=*')).map(
    ({ Namespace, ID }: any) => `${Namespace}.${ID}`,
  )
  nomad.note('the order is by namespace and ID', String(all) === String(all.toSorted()))
  for (const reverse of [false, true]) {
    const list = `GET /v1/volumes?type=host&namespace=*&per_page=2&reverse=${reverse}`
    const token = (await nomad.send(list)).headers['x-nomad-nexttoken']
    const next = await nomad.call(`${list}&next_token=${token}`)
    nomad.note(
      `the second page, reverse ${reverse}`,
      [token, ...next.map(({ Namespace, ID }: any) => `${Namespace}.${ID}`)].map((key) => all.indexOf(key)),
    )
  }
  for (const [route, body] of [
    ['search', { Prefix: registered.slice(0, 8) }],
    ['search', { Prefix: 'med' }],
    ['search/fuzzy', { Text: registered.slice(0, 8) }],
    ['search/fuzzy', { Text: 'med' }],
  ] as const) {
    await nomad.step(route, `PUT /v1/${route}`, { body: { Context: 'host_volumes', ...body } })
  }
  for (const query of ['', '?namespace=*']) await read('in another namespace', inTeam + query)
  await nomad.step('its namespace can be deleted', 'DELETE /v1/namespace/team')
  await read('and it stays', `${inTeam}?namespace=team`)
  await nomad.step('until it is deleted', `DELETE /v1/volume/host/${inTeam}?namespace=team`)

  const { headers } = await nomad.send(`GET /v1/volume/host/${registered}`)
  const waiting = nomad.send(`GET /v1/volume/host/${registered}?index=${headers['x-nomad-index']}&wait=20s`)
  await nomad.call(REGISTER, { Volume: { ID: registered, Name: 'media', NodeID, HostPath, CapacityBytes: 77 } })
  nomad.note('a blocking read gets the update', (await waiting).json.CapacityBytes)
})
