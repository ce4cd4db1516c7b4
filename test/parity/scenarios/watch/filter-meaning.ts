import { capability, volumeBody } from '../../../support/volumes.ts'
import { scenario } from '../../harness/scenario.ts'
import { recordFilters } from './_lists.ts'
import { addVolume, idsOnly } from './_world.ts'

const FIELD_OF_EACH_TYPE = [
  ...['ID', 'Capacity', 'NodesHealthy', 'CreateIndex', 'Schedulable', 'ResourceExhausted'],
  ...['Parameters', 'Parameters.missing', 'Topologies', 'MountOptions'],
]
const TESTS = ['== 1', '!= x', 'contains 1', 'not contains x', 'matches 1', 'is empty', 'is not nil']

const NUMBERS = ['1000', '-8', '"0x10"', '"020"', '"0b10000"', '"1_000"', '"+16"', '16.0', '"1__0"', '"08"', '""']
const PATTERNS = ['"^a"', '"(?i)A"', '`^[[:alpha:]]$`', '""', '"("', '"(?=a)"', '`\\1`', '"a{2000}"']

const FIELDS = [
  ...['Capacity == 9223372036854775808', 'CreateIndex == -1', 'Schedulable == F', 'Schedulable == fAlse'],
  ...['Schedulable == false and NodesHealthy == 0', 'Provider == "sim.csi.example.com"', 'tier in Parameters'],
  ...['Parameters.n == 5', 'Parameters.n == 5.0', 'Parameters is nil', 'Context is nil', 'RequestedTopologies is nil'],
  ...[
    'ReadAllocs is empty',
    'WriteClaims is empty',
    'PastClaims is nil',
    'CurrentReaders == 0',
    'Allocations is empty',
  ],
  ...['id == a', 'Nope.x == a', '"/a~1b" == a', 'ID.x == a', 'Parameters.zz.y == a', 'ResourceExhausted.x == 1'],
  ...['MountOptions.FSType == ext4', 'ID != c and MountOptions.FSType == ext4', 'ID == c and MountOptions is empty'],
  ...['RequestedCapabilities.0.AccessMode contains multi', 'Topologies.0.Segments.zone == a'],
  ...['1', '["0x1"]', '5', 'x'].map((at) => `ID == c and Topologies${at.replace(/^\w/, '.$&')}.Segments.zone == b`),
  ...['ID == a or Nope == 1', 'ID == z and Nope == 1', 'ID != z or Nope == 1'],
]

const COLLECTIONS = [
  'any Topologies as t { t.Segments.zone == a }',
  'any Topologies as t { t is nil }',
  'any Topologies as i, _ { i == 1 }',
  'any Topologies as i, t { i.x == 1 }',
  'any Topologies as t, t { ID == a }',
  'ID == c or any Topologies as t{ID == a}',
  'ID != a and (all Topologies as t { t.Segments.zone == b })',
  'ID != a and (any Topologies as t { any t.Segments as k, v { k == rack and v == r } })',
  'ID != a and (any Topologies as t { any t.Segments as t { t == rack } })',
  'ID != a and (any Topologies as t { any t.Segments as _, v { v.x == r } })',
  'any Parameters as k { k == tier }',
  'any Parameters as ID { ID == n }',
  'all "/Parameters" as k, v { v == silver }',
  'any Parameters.missing as k { k == a }',
  'all Parameters.missing as k { k == a }',
  'any ID as k { k == a }',
]

export default scenario({}, async (nomad) => {
  await addVolume(nomad, 'a', {
    RequestedCapacityMin: 1000,
    Parameters: { tier: 'gold', n: '5' },
    MountOptions: { FSType: 'ext4', MountFlags: ['ro'] },
    RequestedTopologies: { Required: [{ Segments: { zone: 'a' } }] },
  })
  await addVolume(nomad, 'b-1', { RequestedCapacityMin: 16, Parameters: { tier: 'silver' }, MountOptions: {} })
  const registered = volumeBody('c', {
    ExternalID: 'vol-a',
    Capacity: -8,
    Context: { x: 'y' },
    RequestedCapabilities: [capability('multi-node-multi-writer')],
    RequestedTopologies: { Required: [{ Segments: { zone: 'a' } }, { Segments: { zone: 'b', rack: 'r' } }] },
  })
  await nomad.call('PUT /v1/volumes', registered)

  await recordFilters(nomad, '/v1/volumes?type=csi', [
    ...FIELD_OF_EACH_TYPE.flatMap((field) => TESTS.map((test) => `${field} ${test}`)),
    ...NUMBERS.map((number) => `Capacity == ${number}`),
    ...PATTERNS.map((pattern) => `ID matches ${pattern}`),
    ...FIELDS,
    ...COLLECTIONS,
  ])

  await addVolume(nomad, 'b-1', { RequestedCapacityMin: 16 })
  const healthy = encodeURIComponent('Schedulable == true and NodesHealthy == 1')
  await nomad.step('an update stores the health', `GET /v1/volumes?type=csi&filter=${healthy}`, idsOnly)
})
