// Registering or creating an ID again.
import { capability } from '../../../support/volumes.ts'
import { scenario } from '../../harness/scenario.ts'
import { OPERATIONS, volumeSteps, zones } from './_requests.ts'

type Fields = Record<string, unknown>

const required = (...names: string[]) => ({ RequestedTopologies: { Required: zones(...names) } })
const mount = (FSType: string, ...MountFlags: string[]) => ({ MountOptions: { FSType, MountFlags } })

const UPDATES: Record<string, [first: Fields, then: Fields]> = {
  'no change': [{}, {}],
  'another name': [{}, { Name: 'other' }],
  'no name': [{}, { Name: '' }],
  'another external ID': [{ ExternalID: 'a' }, { ExternalID: 'b' }],
  'a first external ID': [{}, { ExternalID: 'b' }],
  'no external ID': [{ ExternalID: 'a' }, {}],
  'another plugin': [{}, { PluginID: 'other' }],
  'an unknown plugin': [{}, { PluginID: 'zz' }],
  'a clone ID': [{}, { CloneID: 'c' }],
  'a snapshot ID': [{}, { SnapshotID: 's' }],
  'other capabilities': [{}, { RequestedCapabilities: [capability('multi-node-multi-writer', 'block-device')] }],
  'an unknown mode': [{}, { RequestedCapabilities: [capability('x', 'y')] }],
  'the same topologies': [required('a', 'b'), required('a', 'b')],
  'topologies in another order': [required('a', 'b'), required('b', 'a')],
  'fewer topologies': [required('a', 'b'), required('a')],
  'other topologies': [required('a'), required('b')],
  'no topologies': [required('a'), {}],
  'first topologies': [{}, required('a')],
  'an empty list of preferred topologies': [
    required('a'),
    { RequestedTopologies: { Required: zones('a'), Preferred: [] } },
  ],
  'a preferred topology': [required('a'), { RequestedTopologies: { Required: zones('a'), Preferred: zones('a') } }],
  'an empty topology request': [{ Topologies: zones('a') }, { RequestedTopologies: {} }],
  'other placed topologies': [{ Topologies: zones('a') }, { Topologies: zones('b') }],
  'other mount options': [mount('xfs', 'ro'), mount('ext4')],
  'no mount options': [mount('xfs', 'ro'), {}],
  'an empty list of flags': [{}, mount('')],
  'the same parameters': [{ Parameters: { a: '1', b: '2' } }, { Parameters: { b: '2', a: '1' } }],
  'fewer parameters': [{ Parameters: { a: '1', b: '2' } }, { Parameters: { a: '1' } }],
  'first parameters': [{}, { Parameters: { a: '1' } }],
  'no parameters': [{ Parameters: { a: '1' } }, {}],
  'empty parameters': [{ Parameters: { a: '1' } }, { Parameters: {} }],
  'another context': [{ Context: { a: '1' } }, { Context: { b: '2' } }],
  'no context': [{ Context: { a: '1' } }, {}],
  'an empty context': [{ Context: { a: '1' } }, { Context: {} }],
  'other secrets': [{ Secrets: { a: '1' } }, { Secrets: { b: '2' } }],
  'no secrets': [{ Secrets: { a: '1' } }, {}],
  'fields that Nomad keeps': [
    { Capacity: 5, CreateTime: 1, ModifyTime: 2 },
    { Capacity: 6, CreateTime: 3, ModifyTime: 4, ResourceExhausted: '2020-01-01T00:00:00Z', ...capability() },
  ],
  'modes set by hand, kept': [capability(), {}],
  'modes set by hand, dropped': [capability('multi-node-multi-writer'), {}],
  'modes set by hand, with new mount options': [capability(), mount('xfs')],
  'an access mode set by hand': [{ AccessMode: 'multi-node-multi-writer' }, mount('xfs')],
  'everything at once': [
    required('a'),
    { Name: 'n', ExternalID: 'e', PluginID: 'other', CloneID: 'c', Parameters: { a: '1' }, RequestedCapacityMax: 1 },
  ],
}

export default scenario({ calls: true }, async (nomad) => {
  const { given, write, read } = volumeSteps(nomad)
  await nomad.startPlugin('other')
  let count = 0
  for (const operation of OPERATIONS) {
    for (const [title, [first, then]] of Object.entries(UPDATES)) {
      const id = `v${++count}`
      await given(operation, id, first)
      const { status } = await write(operation, title, id, then)
      if (status === 200) await read(id)
    }

    await given('create', `copy-${operation}`, { ...required('a'), ...mount('xfs', 'ro'), Parameters: { a: '1' } })
    const before = await nomad.call(`GET /v1/volume/csi/copy-${operation}`)
    await write(operation, 'what a read gave', before.ID, before)
    const { json: after } = await read(before.ID)
    nomad.note('the indexes', [after.CreateIndex === before.CreateIndex, after.ModifyIndex > before.ModifyIndex])
  }
})
