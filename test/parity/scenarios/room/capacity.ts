import { scenario } from '../../harness/scenario.ts'
import { reach } from '../claims/_claims.ts'
import { ANYWHERE, createShared, jobOf, noteRoom, plan, run, SMALL, stop, type Parts } from './_room.ts'

const memory = (MemoryMB: number, group = {}): Parts => ({ resources: { MemoryMB }, group })
const hook = (Name: string, MemoryMB: number, Hook: string, Sidecar = false) => ({
  Name,
  Resources: { MemoryMB },
  Lifecycle: { Hook, Sidecar },
})

export default scenario({ nodes: 2, setups: { 'node-1': SMALL, 'node-2': SMALL } }, async (nomad) => {
  await createShared(nomad)
  const cases: Record<string, Parts> = {
    'all that is free': memory(1792),
    'one more': memory(1793),
    'some of the count': memory(1000, { Count: 4 }),
    'on every node': { ...memory(5000, { Count: 3 }), job: ANYWHERE },
    'CPU before memory': { resources: { CPU: 100_000, MemoryMB: 5000 }, group: { Count: 2 } },
    'memory before disk': memory(5000, { EphemeralDisk: { SizeMB: 6000 } }),
    disk: { group: { Count: 2, EphemeralDisk: { SizeMB: 2400 } } },
    'cores before memory': { resources: { CPU: 0, Cores: 3, MemoryMB: 5000 } },
    'a third core': { resources: { CPU: 0, Cores: 1 }, tasks: [{ Name: 'b', Resources: { CPU: 0, Cores: 2 } }] },
    'the maximum reserves nothing': { resources: { MemoryMB: 100, MemoryMaxMB: 9000 } },
    'secrets count as memory': { resources: { MemoryMB: 1700, SecretsMB: 200 } },
    'two tasks': { ...memory(1000, { Count: 2 }), tasks: [{ Name: 'b', Resources: { MemoryMB: 900 } }] },
    'a prestart task': { ...memory(1000), tasks: [hook('b', 1000, 'prestart')] },
    'two prestart tasks': { tasks: [hook('b', 1000, 'prestart'), hook('c', 1000, 'prestart')] },
    'a sidecar': { ...memory(1000), tasks: [hook('b', 1000, 'prestart', true)] },
    'a sidecar and a prestart task': { tasks: [hook('b', 1000, 'prestart', true), hook('c', 1000, 'prestart')] },
    'a poststart task': { ...memory(1000), tasks: [hook('b', 1000, 'poststart')] },
    'a poststart and a prestart task': { tasks: [hook('b', 1000, 'poststart', true), hook('c', 1000, 'prestart')] },
    'a poststop task': { ...memory(1000), tasks: [hook('b', 1000, 'poststop')] },
    'a large poststop task': { tasks: [hook('b', 5000, 'poststop')] },
    'a sidecar and a poststop task': { tasks: [hook('b', 1000, 'prestart', true), hook('c', 1000, 'poststop')] },
    'a device': { resources: { Devices: [{ Name: 'gpu' }] }, job: ANYWHERE },
    'a device before a network': { resources: { Devices: [{ Name: 'gpu' }] }, group: { Networks: [{ Mode: 'x' }] } },
    'a volume before room': memory(5000, { Volumes: { data: { Name: 'data', Type: 'host', Source: 'none' } } }),
  }
  for (const [title, parts] of Object.entries(cases)) await plan(nomad, title, parts)

  await run(nomad, 'first', memory(1000), 'running')
  await run(nomad, 'second', memory(700, { Count: 2 }), 'running')
  await noteRoom(nomad, 'what fits is placed', 'second')
  await stop(nomad, 'first')
  await reach(nomad, 'second', 'running', 'running')
  await noteRoom(nomad, 'the rest once there is room', 'second')

  await run(nomad, 'second', memory(800, { Count: 2 }), 'complete', 'complete', 'running', 'running')
  await noteRoom(nomad, 'a replacement has the room of what it stops', 'second')
  await run(nomad, 'second', memory(1900, { Count: 2 }), 'complete', 'complete', 'running', 'running')
  await noteRoom(nomad, 'a version that fits nowhere', 'second')
  await plan(nomad, 'a canary has not', memory(801, { Count: 2, Update: { MaxParallel: 1, Canary: 1 } }), 'second')

  const template = { Type: 'batch', ParameterizedJob: {} }
  await nomad.call('PUT /v1/jobs', jobOf('backup', { ...memory(1000, { Update: null }), job: template }))
  const { DispatchedJobID } = await nomad.call('PUT /v1/job/backup/dispatch', {})
  const child = encodeURIComponent(DispatchedJobID)
  await reach(nomad, child)
  await noteRoom(nomad, 'a child waits', child)
  await stop(nomad, 'second')
  await reach(nomad, child, 'running')
  await noteRoom(nomad, 'and runs', child)
  await stop(nomad, child)

  await run(nomad, 'mixed', memory(400, { Count: 2 }), 'running', 'running')
  await run(nomad, 'mixed', memory(1200, { Count: 2 }), 'complete', 'running', 'running')
  await plan(nomad, 'updates go by index, and before new allocations', memory(700, { Count: 3 }), 'mixed')
  await stop(nomad, 'mixed')

  function pair(...counts: number[]) {
    const { Job } = jobOf('pair', memory(800))
    return { Job: { ...Job, TaskGroups: counts.map((Count, at) => ({ ...Job.TaskGroups[0], Name: `g${at}`, Count })) } }
  }
  await nomad.call('PUT /v1/jobs', pair(1, 1))
  await reach(nomad, 'pair', 'running', 'running')
  await nomad.step('a group has the room that a later one gives up', 'PUT /v1/job/pair/plan', {
    body: pair(2, 0),
    pick: ({ FailedTGAllocs }) => FailedTGAllocs,
  })
})
