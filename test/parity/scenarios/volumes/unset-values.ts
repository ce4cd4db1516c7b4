// Values below zero, and what a filter sees of the lists and maps that a volume was not given.
import { volumeBody } from '../../../support/volumes.ts'
import { scenario } from '../../harness/scenario.ts'

const ZONE = { Segments: { zone: 'a' } }
const EMPTY = { Topologies: [], Parameters: {}, Context: {}, RequestedTopologies: { Required: [], Preferred: [] } }
const GIVEN = {
  none: {},
  empty: EMPTY,
  unasked: { RequestedTopologies: {} },
  preferred: { RequestedTopologies: { Preferred: [ZONE] } },
  placed: { Topologies: [ZONE] },
}
const FIELDS = ['Topologies', 'Parameters', 'Context', 'RequestedTopologies', 'MountOptions', 'ReadAllocs']
const ids = (stubs: any[]) => stubs.map(({ ID }) => ID)

export default scenario({ calls: true }, async (nomad) => {
  const sizes = { min: [-1, 0], max: [0, -1], both: [-2000, -1], 'min-with-max': [-1, 500] }
  for (const [id, [RequestedCapacityMin, RequestedCapacityMax]] of Object.entries(sizes)) {
    const body = volumeBody(id, { RequestedCapacityMin, RequestedCapacityMax })
    await nomad.step(`create with a negative ${id}`, `PUT /v1/volume/csi/${id}/create`, { body })
  }
  await nomad.step('their storage', 'GET /v1/volumes/external?plugin_id=sim')
  const snapshot = { Snapshots: [{ SourceVolumeID: 'min', Name: 'min' }] }
  await nomad.step('a snapshot of one', 'PUT /v1/volumes/snapshot', { body: snapshot })
  await nomad.step('grow it', 'PUT /v1/volumes', { body: volumeBody('min', { RequestedCapacityMin: 500 }) })
  await nomad.step('register a negative capacity', 'PUT /v1/volumes', { body: volumeBody('known', { Capacity: -1 }) })
  for (const id of [...Object.keys(sizes), 'known']) await nomad.send(`DELETE /v1/volume/csi/${id}`)

  for (const time of ['new', 'updated']) {
    for (const [name, fields] of Object.entries(GIVEN)) {
      await nomad.call('PUT /v1/volumes', volumeBody(`registered-${name}`, fields))
      await nomad.call('PUT /v1/volume/csi/any/create', volumeBody(`created-${name}`, fields))
    }
    for (const field of FIELDS) {
      const filter = encodeURIComponent(`${field} is nil`)
      await nomad.step(`${time}: ${field} is nil`, `GET /v1/volumes?type=csi&filter=${filter}`, { pick: ids })
    }
    for (const field of ['Required', 'Preferred']) {
      const filter = encodeURIComponent(`RequestedTopologies is not nil and RequestedTopologies.${field} is nil`)
      await nomad.step(`${time}: ${field} is nil`, `GET /v1/volumes?type=csi&filter=${filter}`, { pick: ids })
    }
  }
})
