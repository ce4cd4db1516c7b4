import { capability, volume } from '../../../support/volumes.ts'
import { scenario } from '../../harness/scenario.ts'
import { OPERATIONS, volumeSteps, zones } from './_requests.ts'

const FLAWED = {
  'no ID': { ID: '' },
  'no plugin': { PluginID: '' },
  'an unknown plugin': { PluginID: 'zz' },
  'a prefix of the plugin': { PluginID: 'si' },
  'both sources': { SnapshotID: 's', CloneID: 'c' },
  'no capabilities': { RequestedCapabilities: null },
  'an empty list of capabilities': { RequestedCapabilities: [] },
  'modes outside the capabilities': { RequestedCapabilities: null, ...capability() },
  'an empty capability': { RequestedCapabilities: [{}] },
  'an unknown access mode': { RequestedCapabilities: [capability('x')] },
  'no access mode': { RequestedCapabilities: [capability('')] },
  'an unknown attachment mode': { RequestedCapabilities: [capability('single-node-writer', 'x')] },
  'both modes unknown': { RequestedCapabilities: [capability('x', 'y')] },
  'an upper-case mode': { RequestedCapabilities: [capability('SINGLE-NODE-WRITER')] },
  "a host volume's access mode": { RequestedCapabilities: [capability('single-node-single-writer')] },
  "a host volume's shared mode": { RequestedCapabilities: [capability('single-node-multi-writer')] },
  'a bad second capability': { RequestedCapabilities: [capability(), capability('x'), capability('y', 'z')] },
  'required topologies without segments': { RequestedTopologies: { Required: [{}, { Segments: {} }, ...zones('a')] } },
  'a preferred topology without segments': { RequestedTopologies: { Preferred: [{}] } },
  'a topology without segments': { Topologies: [{}] },
  'every flaw': {
    ID: '',
    PluginID: '',
    SnapshotID: 's',
    CloneID: 'c',
    RequestedCapabilities: [],
    RequestedTopologies: { Required: [{}], Preferred: [{}] },
  },
  'no name': { Name: '' },
  'no name and a bad mode': { Name: '', RequestedCapabilities: [capability('x')] },
  'no name and crossed sizes': { Name: '', RequestedCapacityMin: 2, RequestedCapacityMax: 1 },
  'crossed sizes': { RequestedCapacityMin: 2, RequestedCapacityMax: 1 },
  'a negative minimum': { RequestedCapacityMin: -5 },
  'a negative maximum': { RequestedCapacityMax: -5 },
  'a negative maximum with a minimum': { RequestedCapacityMin: 5, RequestedCapacityMax: -5 },
  'an unknown namespace': { Namespace: 'zz' },
  'the namespace *': { Namespace: '*' },
  'a block device with mount options': {
    RequestedCapabilities: [capability('single-node-writer', 'block-device')],
    MountOptions: { FSType: 'ext4', MountFlags: ['ro'] },
  },
}

const block = (mode?: string) => capability(mode, 'block-device')
const MANY = 'multi-node-multi-writer'
const READER = 'single-node-reader-only'
const CAPABILITY_SETS = {
  'two file systems': [capability(), capability(MANY)],
  'one capability twice': [capability(), capability()],
  'one block device twice': [block(), block()],
  'two block devices': [block(), block(MANY)],
  'three block devices': [block(), block(MANY), block(READER)],
  'a block device, then a file system': [block(), capability()],
  'a file system, then a block device': [capability(), block()],
  'a block device, then a file system in another mode': [block(), capability(MANY)],
  'a file system, then a block device in another mode': [capability(MANY), block()],
  'a block device between file systems': [capability(MANY), block(), capability()],
  'a block device and a file system twice': [block(), capability(), capability()],
}

export default scenario({ calls: true }, async (nomad) => {
  const { batch, write, storedIds } = volumeSteps(nomad)
  let count = 0
  for (const operation of OPERATIONS) {
    await batch(operation, 'no volumes', [])
    await batch(operation, 'an empty volume', [{}])
    await batch(operation, 'no list', [], { body: {} })
    await batch(operation, 'a bare volume', [], { body: volume('bare') })
    for (const [title, fields] of Object.entries(FLAWED)) await write(operation, title, `v${++count}`, fields)
    for (const [title, RequestedCapabilities] of Object.entries(CAPABILITY_SETS)) {
      await write(operation, title, `v${++count}`, { RequestedCapabilities })
    }
  }
  await storedIds('what was stored')
  await nomad.step('what the storage holds', 'GET /v1/volumes/external?plugin_id=sim')
})
