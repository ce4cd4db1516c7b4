// What the real CLI prints of one cluster's volumes, copied into another.
import t from 'tap'
import { nomadCli, succeeding } from '../support/nomad-cli.ts'
import { checked, job, spec, volume } from '../support/repository.ts'
import { scratch, startWorld } from '../support/world.ts'

const source = await startWorld(t, { scenario: { plugins: [{ id: 'ebs', profile: 'ebs' }], namespaces: ['apps'] } })
const nomad = succeeding(nomadCli(source))
await nomad('volume create -', { input: spec('db', { more: 'capacity_min = "2GiB"\nparameters {\ntype = "io2"\n}' }) })
await nomad('volume create -', { input: spec('logs', { more: 'namespace = "apps"' }) })
await nomad('volume create -', { input: 'type = "host"\nname = "cache"\nplugin_id = "mkdir"' })
const list = await nomad('volume status -json -namespace *')
const one = await nomad('volume status -json db')

t.test('a list brings its namespaces, plugins and nodes', async (t) => {
  const path = scratch(t, {
    'volumes.json': list,
    'a.nomad': job('a', { group: volume('db') }),
    'world.yaml': 'volumes: [volumes.json]\njobs: [a.nomad]',
  })
  const copy = await startWorld(t, { scenario: path('world.yaml') })
  for (const [type, keys] of Object.entries({
    csi: ['Namespace', 'ID', 'ExternalID', 'PluginID'],
    host: ['Name', 'NodeID'],
  })) {
    const [before, after] = await Promise.all(
      [source, copy].map((each) => each.call(`GET /v1/volumes?type=${type}&namespace=*`)),
    )
    const essentials = (volumes: any[]) => volumes.map((each) => keys.map((key) => each[key]))
    t.strictSame(essentials(after), essentials(before))
  }
  t.strictSame(await copy.problems(), [])
  t.has(await copy.call('GET /v1/volume/csi/db'), { AccessMode: 'single-node-writer' })
})

t.test('one volume keeps its details, and its disk is there for the profile', async (t) => {
  const path = scratch(t, { 'db.json': one })
  const copy = await startWorld(t, { plugins: { ebs: 'ebs' }, scenario: { volumes: [path('db.json')] } })
  const { Capacity, Parameters, RequestedCapabilities, ExternalID } = JSON.parse(one)
  t.has(await copy.call('GET /v1/volume/csi/db'), { Capacity, Parameters, RequestedCapabilities, ExternalID })
})

t.test('check takes it among the files', async (t) => {
  const files = { 'volumes.json': list, 'a.nomad': job('a', { top: 'namespace = "apps"', group: volume('logs') }) }
  t.has(await checked(t, files), { problems: { length: 0 }, jobs: [{ status: 'running' }] })
})
