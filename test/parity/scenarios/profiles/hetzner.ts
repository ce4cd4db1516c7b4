import { tourOf } from './_profile.ts'

export default tourOf({
  profile: 'hetzner',
  unknownId: '4711',
  creates: { located: { RequestedTopologies: { Required: [{ Segments: { 'csi.hetzner.cloud/location': 'nbg1' } }] } } },
})
