import t from 'tap'
import { claimJob } from '../support/jobs.ts'
import { startWorld } from '../support/world.ts'

const ID = '0a1b2c3d-0000-4000-8000-00000000000a'

t.test('a node takes an ID, attributes and a size, and keeps what a later change leaves out', async (t) => {
  const nomad = await startWorld(t)
  const attributes = { 'cpu.arch': 'arm64', 'vault.version': null, 'driver.java': '1', 'driver.podman': null }
  await nomad.nodes.put('pi', { id: ID.toUpperCase(), attributes, resources: { cpu: 4000, memory: '2GiB' } })
  await nomad.nodes.put('pi', { id: ID, resources: { cores: 4, disk: 9000 } })
  const node = await nomad.call(`GET /v1/node/${ID}`)
  t.hasStrict(node.NodeResources, {
    Cpu: { CpuShares: 4000, TotalCpuCores: 4 },
    Memory: { MemoryMB: 2048 },
    Disk: { DiskMB: 9000 },
  })
  t.hasStrict(node.Attributes, { 'cpu.arch': 'arm64', 'cpu.numcores': '4', 'memory.totalbytes': '2147483648' })
  t.notOk('vault.version' in node.Attributes)
  t.strictSame(Object.keys(node.Drivers).sort(), ['docker', 'exec', 'java', 'raw_exec'])
  t.equal((await nomad.call(`GET /v1/client/stats?node_id=${ID}`)).Memory.Total, 2 ** 31)

  await nomad.create('db')
  const { Job } = claimJob('db', 'db')
  Job.TaskGroups[0].Tasks[0].Driver = 'java'
  await nomad.call('PUT /v1/jobs', { Job })
  t.match(await nomad.call('GET /v1/job/db/allocations'), [{ NodeID: ID, ClientStatus: 'running' }])
})

t.test('a scenario gives an ID to a node that is there by number too', async (t) => {
  const nomad = await startWorld(t, { nodes: 2, scenario: { nodes: [{ name: 'node-2', id: ID }] } })
  t.equal((await nomad.call(`GET /v1/node/${ID}`)).Name, 'node-2')
})

t.test('wrong settings are refused, and change nothing', async (t) => {
  const nomad = await startWorld(t)
  await nomad.nodes.put('pi', { id: ID })
  const before = await nomad.call('GET /v1/nodes?resources=true')
  for (const [name, settings, status, message] of [
    ['node-1', { id: ID.replace('0a', '0b') }, 409, /keeps it; remove the node/],
    ['new', { id: ID }, 409, /is that of node "pi"/],
    ['new', { id: 'pi' }, 400, /id: expected a UUID/],
    ['pi', { resources: { memory: 0 } }, 400, /resources.memory: expected a whole number/],
    ['pi', { resources: { memory: '1KiB' } }, 400, /resources.memory: expected a whole number/],
    ['pi', { resources: { cores: 1e6 } }, 400, /resources.cores/],
    ['pi', { devices: { gpu: 1 } }, 400, /vendor\/type\/model/],
    ['pi', { hostNetworks: { private: 'eth0' } }, 400, /hostNetworks.private: expected an IP address/],
  ] as const) {
    await t.rejects(nomad.nodes.put(name, settings), { status, message })
  }
  t.strictSame(await nomad.call('GET /v1/nodes?resources=true'), before)
})
