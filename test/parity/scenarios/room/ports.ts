import { scenario } from '../../harness/scenario.ts'
import { reach } from '../claims/_claims.ts'
import * as steps from './_room.ts'
import { noteRoom, plan, port, run, staticPort, stop, type Parts } from './_room.ts'

const network = (fields: object) => ({ group: { Networks: [fields] } })
const on = (HostNetwork: string) => network({ DynamicPorts: [port('http', { HostNetwork })] })
const taskNetwork = {
  MBits: 10,
  ReservedPorts: [port('old', { Value: 5433 })],
  DynamicPorts: [port('any', { To: -1 })],
}

const SHOWN: Record<string, Parts> = {
  every: network({
    Mode: 'host',
    MBits: 7,
    DNS: { Servers: ['127.0.0.1'] },
    ReservedPorts: [port('db', { Value: 5432, To: 1 }), port('loose', { Value: 99, IgnoreCollision: true })],
    DynamicPorts: [port('http', { To: -1 }), port('admin', { HostNetwork: '${meta.net}', To: 80 })],
  }),
  empty: network({}),
  task: { ...network({ DynamicPorts: [port('http')] }), resources: { Networks: [taskNetwork], SecretsMB: 3 } },
  second: { group: { Networks: [{ DynamicPorts: [port('a')] }, { Mode: 'x', DynamicPorts: [port('b')] }] } },
}

export default scenario({ setups: { 'node-1': { ...steps.SMALL, meta: { net: 'private' } } } }, async (nomad) => {
  await steps.createShared(nomad)
  const named = steps.dynamicPortNamer()
  const resourcesOf = ({ AllocatedResources, Resources, SharedResources, TaskResources, NetworkStatus }: any) =>
    named({ AllocatedResources, Resources, SharedResources, TaskResources, NetworkStatus })
  const read = ({ ID }: any) => nomad.call(`GET /v1/allocation/${ID}`)

  for (const [id, parts] of Object.entries(SHOWN)) {
    const [allocation] = await run(nomad, id, parts, 'running')
    nomad.note(`the resources of "${id}"`, resourcesOf(await read(allocation)))
  }
  const listed = await nomad.call('GET /v1/allocations?resources=true&filter=JobID==every')
  nomad.note('in a list', named(listed[0].AllocatedResources.Shared))
  const [kept] = await run(nomad, 'every', { ...SHOWN.every, job: { Priority: 60 } }, 'running')
  nomad.note('an update in place keeps them', [kept.JobVersion, named((await read(kept)).AllocatedResources.Shared)])

  // On the rig, only raw_exec starts a task with a core of its own.
  const pinned = {
    resources: { CPU: 0, Cores: 1 },
    task: { Driver: 'raw_exec', VolumeMounts: null },
    group: { Volumes: null },
  }
  for (const id of ['core-a', 'core-b']) {
    const { AllocatedResources, Resources } = await read((await run(nomad, id, pinned, 'running'))[0])
    nomad.note('a reserved core', [AllocatedResources.Tasks.sleep.Cpu.ReservedCores, Resources.Cores])
    if (id === 'core-a') await stop(nomad, id)
  }
  await stop(nomad, 'core-b')

  const cases: Record<string, Parts> = {
    'a static port, twice': { group: { Count: 3, ...staticPort(6000) } },
    'a port before memory': { group: { Count: 2, ...staticPort(6000) }, resources: { MemoryMB: 1000 } },
    'collisions are ignored': { group: { Count: 3, ...staticPort(6000, { IgnoreCollision: true }) } },
    'the port 0, twice': { group: { Count: 2, ...staticPort(0) } },
    'a negative port': { group: staticPort(-1) },
    'a missing host network': on('public'),
    'one that a variable names': on('${node.class}'),
    'a missing variable': on('${meta.none}'),
    'a CNI network': network({ Mode: 'cni/flannel' }),
    'an unknown mode': network({ Mode: 'overlay' }),
    'no network': network({ Mode: 'none' }),
  }
  for (const [title, parts] of Object.entries(cases)) await plan(nomad, title, parts)

  await run(nomad, 'loose', { group: staticPort(7000, { IgnoreCollision: true }) }, 'running')
  await plan(nomad, 'a port that is held loosely', { group: staticPort(7000) })

  const db = (version: string, group = {}) => ({ group: { ...staticPort(6000), ...group }, task: { Env: { version } } })
  await run(nomad, 'db', db('1'), 'running')
  await run(nomad, 'db', db('2'), 'complete', 'running')
  await plan(nomad, 'a canary collides', db('3', { Update: { MaxParallel: 1, Canary: 1 } }), 'db')
  await run(nomad, 'rival', db('1'))
  await noteRoom(nomad, 'another job waits for the port', 'rival')
  await stop(nomad, 'db')
  await reach(nomad, 'rival', 'running')
  await noteRoom(nomad, 'and gets it', 'rival')
})
