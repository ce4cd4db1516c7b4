import { scenario } from '../../harness/scenario.ts'

const REST =
  '"PluginID":"sim","RequestedCapabilities":[{"AccessMode":"single-node-writer","AttachmentMode":"file-system"}]'
const withFields = (id: string, fields = '"Name":"n"') => `{"Volumes":[{"ID":"${id}",${REST},${fields}}]}`

// prettier-ignore
const BODIES = [
  '', ' \n', '{', '{"Volumes":[', '{"Volumes":"ab', 'x', 'é', '\ufeff{}', '\0', "{'a':1}", '{a:1}', '{"a" 1}', '{"a":1,}',
  '{"a":1 "b":2}', '{"a":[1,]}', '{"a":[1 2]}', '{"a":01}', '{"a":-}', '{"a":1.}', '{"a":1e}', '{"a":+1}', '{"a":tru}',
  '{"a":nul', '{"a":"\\x"}', '{"a":"\\u12g4"}', '{"a":"\n"}', '// note\n{}', 'a=1&b=2', 'null', 'nullx', '[]', '"text"',
  '1', '1x', 'true', '{} trailing', '{}{', '{"Volumes":{}}', '{"Volumes":"x"}', '{"Volumes":[1]}', '{"Volumes":[[]]}',
  '{"Volumes":1,', '{"Namespace":1}', '{"Region":1}', '{"AuthToken":1}', '{"IdempotencyToken":1}', '{"Forwarded":1}',
  '{"Timestamp":"x"}', '{"PolicyOverride":"x"}', '{"WriteRequest":1}', '{"Snapshots":{}}', '{"Snapshots":[null]}', '{"Snapshots":[{"Name":1}]}',
  '{"Snapshots":[{"Secrets":[]}]}', '{"Snapshots":[{"SizeBytes":"1"}]}',
]
// prettier-ignore
const FIELDS = [
  '"Name":1', '"name":true', '"Name":[]', '"Name":{}', '"Name":null', '"Name":"a","Name":"b"', '"Name":"a","NAME":null',
  '"Name":1,"CloneID":2', '"Name":"\\ud800 \\ud83d\\ude00 \\u0000 \\/"', '"Schedulable":"true"', '"AccessMode":1',
  '"AttachmentMode":1', '"Capacity":"1"', '"Capacity":1.0', '"Capacity":1e3', '"Capacity":-0',
  '"Capacity":9007199254740993', '"Capacity":-9223372036854775808', '"Capacity":9223372036854775808',
  '"CreateIndex":-1', '"ModifyIndex":18446744073709551615', '"NodesHealthy":1.5', '"NodesHealthy":9223372036854775807',
  '"requested_capacity_min":5', '"requestedcapacitymin":5', '"\u017fnapshotID":"s"', '"Unknown":{"a":[1e999]}',
  '"Parameters":[]', '"Parameters":{"a":1}', '"Parameters":{"a":null}', '"Parameters":{"a":"1"},"parameters":{"b":"2"}',
  '"Parameters":{"a":"1"},"Parameters":null', '"Secrets":"x"', '"Secrets":{"a":1}', '"MountOptions":[]',
  '"MountOptions":{"fs_type":"x","fstype":"y"}', '"MountOptions":{"MountFlags":"ro"}', '"MountOptions":{"MountFlags":[1]}',
  '"MountOptions":{"MountFlags":[null]}', '"MountOptions":{"FSType":"x"},"MountOptions":{"MountFlags":["a"]}',
  '"RequestedCapabilities":{}', '"RequestedCapabilities":[{"AccessMode":1}]',
  '"RequestedCapabilities":[{"AccessMode":"multi-node-multi-writer"}]', '"RequestedTopologies":[]',
  '"RequestedTopologies":{"Required":[{"Segments":{"a":1}}]}', '"Topologies":{}', '"ReadAllocs":[]', '"WriteAllocs":{"a":1}',
  '"ReadClaims":1', '"Allocations":1', '"ResourceExhausted":1', '"ResourceExhausted":null', '"ResourceExhausted":""',
  '"ResourceExhausted":"2020-01-01"', '"ResourceExhausted":"2020-02-30T00:00:00Z"', '"ResourceExhausted":"2020-01-01T00:00:00+00:00"',
]
const BROKEN_UTF8 = ['fffe', 'e282', 'f09f98', 'e282e282ac', 'eda080', 'e080', 'c080', 'efbfbde282']
const CONTENT_TYPES = [
  'application/json',
  'application/x-www-form-urlencoded',
  'text/plain; charset=utf-16',
  'nonsense',
  '',
]

/** Leaves out the fields that hold their zero value, to keep the recording short. */
const setFields = ({ Volumes }: any) => Object.entries(Volumes[0]).filter(([, value]) => value)

export default scenario({}, async (nomad) => {
  for (const path of ['/v1/volume/csi/a', '/v1/volume/csi/a/create', '/v1/volumes/snapshot']) {
    for (const raw of BODIES) await nomad.step(`the body ${JSON.stringify(raw)}`, `PUT ${path}`, { raw })
  }

  let count = 0
  const register = (title: string, raw: string | Buffer, headers?: Record<string, string>) =>
    nomad.step(title, 'PUT /v1/volumes', { raw, headers, pick: setFields, ownWordsAfter: 'parsing time ' })
  for (const fields of FIELDS) await register(`the fields ${fields}`, withFields(`v${++count}`, fields))
  for (const type of CONTENT_TYPES) {
    await register(`the content type "${type}"`, withFields(`v${++count}`), { 'Content-Type': type })
  }
  await register('keys in lower case', withFields('lower').toLowerCase())
  await register('text after the value', `${withFields('after')} and more`)
  for (const hex of BROKEN_UTF8) {
    const name = `"Name":"a${Buffer.from(hex, 'hex').toString('latin1')}b"`
    await register(`the bytes ${hex}`, Buffer.from(withFields(hex, name), 'latin1'))
  }
  await register('a body that claims to be compressed', withFields('zip'), { 'Content-Encoding': 'gzip' })
  for (const field of ['Region', 'Namespace', 'AuthToken', 'MinQueryIndex', 'MaxQueryTime', 'PerPage', 'Prefix']) {
    for (const path of ['/v1/search', '/v1/search/fuzzy']) {
      await nomad.step(`a list as ${field}`, `PUT ${path}`, { body: { [field]: [] } })
    }
  }
  await nomad.step('a body on a read', 'GET /v1/volume/csi/none', { raw: 'x' })
  await nomad.step('a body on a deletion', 'DELETE /v1/volume/csi/lower', { raw: 'x' })
})
