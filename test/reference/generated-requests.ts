// Volume and snapshot requests over a few names, so that they run into each other. Most of each is valid.
import fc, { type Arbitrary } from 'fast-check'
import { ACCESS_MODES, ATTACHMENT_MODES } from '../../src/domain/volumes/volume.ts'
import type { RequestOptions } from '../support/http.ts'

const anyOf = fc.constantFrom

function mostly<T>(usual: Arbitrary<T>, rare: Arbitrary<T>, weight = 12): Arbitrary<T> {
  return fc.oneof({ arbitrary: usual, weight }, { arbitrary: rare, weight: 1 })
}

const sometimes = <T>(value: Arbitrary<T>, weight = 3) => mostly<T | undefined>(fc.constant(undefined), value, weight)
const few = <T>(item: Arbitrary<T>) => mostly(fc.tuple(item), fc.array(item, { maxLength: 3 }), 3)

const size = mostly(anyOf(0, 500, 1000, 2000, 5000, 2 ** 31), fc.constant(-1))
const textMap = anyOf({}, { a: '1' }, { a: '2' }, { a: '' }, { b: '' }, { a: '1', b: '2' })
const topologies = few(mostly(anyOf({ Segments: { zone: 'a' } }, { Segments: { zone: 'b' } }), fc.constant({})))
const plugin = mostly(fc.constant('sim'), anyOf('', 'zz'), 30)
const capability = fc.record({
  AccessMode: mostly<string>(anyOf(...ACCESS_MODES), anyOf('', 'x'), 30),
  AttachmentMode: mostly<string>(fc.constant('file-system'), anyOf(...ATTACHMENT_MODES, 'block-device', ''), 5),
})
const headers = sometimes(fc.record({ 'X-Nomad-CSI-Secrets': anyOf('a=3', 'c=4,b=5') }))

function volumeIn(scope: string, id: Arbitrary<string>, externalId: Arbitrary<string>) {
  const fields = fc.record({
    ID: id,
    Name: sometimes(anyOf('', `${scope}-other`), 8),
    PluginID: plugin,
    ExternalID: sometimes(externalId),
    CloneID: sometimes(externalId, 10),
    SnapshotID: sometimes(fc.constant(`snap-${scope}-a`), 10),
    Capacity: sometimes(size),
    RequestedCapacityMin: sometimes(size, 1),
    RequestedCapacityMax: sometimes(size),
    RequestedCapabilities: few(capability),
    RequestedTopologies: sometimes(fc.record({ Required: sometimes(topologies, 1), Preferred: sometimes(topologies) })),
    Topologies: sometimes(topologies, 8),
    MountOptions: sometimes(fc.record({ FSType: anyOf('', 'xfs'), MountFlags: anyOf(null, [], ['ro'], ['ro', 'x']) })),
    Parameters: sometimes(textMap),
    Context: sometimes(textMap),
    Secrets: sometimes(textMap),
    AccessMode: sometimes(anyOf(...ACCESS_MODES), 15),
    AttachmentMode: sometimes(anyOf(...ATTACHMENT_MODES), 15),
    Provider: sometimes(fc.constant('other'), 15),
  })
  return fields.map((volume) => ({ ...volume, Name: volume.Name ?? volume.ID }))
}

export function requestIn(scope: string): Arbitrary<RequestOptions & { line: string }> {
  const id = anyOf(`${scope}-a`, `${scope}-b`, `${scope}-c`)
  const externalId = id.map((name) => `vol-${name}`)
  const inScope = (line: string) => `${line}${line.includes('?') ? '&' : '?'}namespace=${scope}`
  const line = (...templates: string[]) =>
    fc.tuple(anyOf(...templates), id).map(([template, name]) => inScope(template.replace('ID', name)))
  const snapshot = fc.record({
    SourceVolumeID: id,
    Name: mostly(id, fc.constant('')),
    PluginID: sometimes(plugin),
    Secrets: sometimes(textMap),
    Parameters: sometimes(textMap),
  })

  const write = fc.record({
    line: line('PUT /v1/volume/csi/ID', 'PUT /v1/volume/csi/ID/create'),
    body: fc.record({ Volumes: few(volumeIn(scope, id, externalId)) }),
    headers,
  })
  const read = fc.record({ line: line('GET /v1/volume/csi/ID', 'GET /v1/volumes?type=csi') })
  const other = fc.oneof(
    fc.record({ line: line('PUT /v1/volumes/snapshot'), body: fc.record({ Snapshots: few(snapshot) }), headers }),
    fc.record({ line: line('DELETE /v1/volume/csi/ID', 'DELETE /v1/volume/csi/ID/delete'), headers }),
    fc.record({ line: line('DELETE /v1/volumes/snapshot?plugin_id=sim&snapshot_id=snap-ID'), headers }),
  )
  return fc.oneof({ arbitrary: write, weight: 2 }, { arbitrary: read, weight: 1 }, { arbitrary: other, weight: 1 })
}
