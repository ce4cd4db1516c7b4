// What becomes of each field of a new volume.
import { capability } from '../../../support/volumes.ts'
import { scenario } from '../../harness/scenario.ts'
import { OPERATIONS, volumeSteps, zones } from './_requests.ts'

const FIELD_SETS = {
  storage: { ExternalID: 'ext', Capacity: 7, Context: { a: '1' }, Parameters: { b: '2', B: '' }, Secrets: { c: '3' } },
  empties: { Context: {}, Parameters: {}, Secrets: {}, Topologies: [], MountOptions: {}, RequestedTopologies: {} },
  'mount-options': { MountOptions: { FSType: 'xfs', MountFlags: ['ro', 'noatime'] } },
  'no-flags': { MountOptions: { FSType: 'xfs', MountFlags: [] } },
  'empty-flag': { MountOptions: { MountFlags: [''] } },
  modes: capability('multi-node-multi-writer', 'block-device'),
  times: { CreateTime: 9223372036854775807n, ModifyTime: -5, ResourceExhausted: '2020-01-02T03:04:05.120+02:00' },
  'zero-time': { ResourceExhausted: '0001-01-01T00:00:00Z' },
  indexes: { CreateIndex: 900_000, ModifyIndex: 900_001 },
  health: {
    Schedulable: true,
    ControllerRequired: true,
    ControllersHealthy: 5,
    ControllersExpected: 6,
    NodesHealthy: 7,
    NodesExpected: 8,
    Provider: 'other',
    ProviderVersion: '9',
  },
  'empty-holders': { ReadAllocs: {}, WriteAllocs: {}, Allocations: [], ReadClaims: {} },
  maximum: { RequestedCapacityMax: 5000 },
  'large-maximum': { RequestedCapacityMax: Number.MAX_SAFE_INTEGER },
  'both-sizes': { RequestedCapacityMin: 5000, RequestedCapacityMax: 5000 },
  required: { RequestedTopologies: { Required: zones('a', 'b') } },
  preferred: { RequestedTopologies: { Preferred: zones('c') } },
  'both-topologies': { RequestedTopologies: { Required: zones('a'), Preferred: zones('c', 'd') } },
  'empty-topologies': { RequestedTopologies: { Required: [], Preferred: [] } },
  topologies: { Topologies: zones('x') },
  'read-topologies': { Topologies: [null, ...zones('x')] },
  'topologies-and-required': { Topologies: zones('x'), RequestedTopologies: { Required: zones('a') } },
  'topologies-and-preferred': { Topologies: zones('x'), RequestedTopologies: { Preferred: zones('a') } },
  'odd-keys': { Parameters: JSON.parse('{"__proto__":"a","constructor":"b","":"c","10":"d","9":"e"}') },
  'odd-text': { Parameters: { text: '<a>&é😀\u2028\u2029\u0001\b\f\n\t\u007f"\\/' } },
}

export default scenario({ calls: true }, async (nomad) => {
  const { write, read } = volumeSteps(nomad)
  for (const operation of OPERATIONS) {
    for (const [name, fields] of Object.entries(FIELD_SETS)) {
      await write(operation, name, `${operation}-${name}`, fields)
      await read(`${operation}-${name}`)
    }
  }
  await nomad.step('list', 'GET /v1/volumes?type=csi')
  await nomad.step('list the storage', 'GET /v1/volumes/external?plugin_id=sim')
})
