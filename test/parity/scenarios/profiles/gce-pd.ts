import { capability } from '../../../support/volumes.ts'
import { tourOf } from './_profile.ts'

export default tourOf({
  profile: 'gce-pd',
  unknownId: 'projects/example/zones/us-central1-a/disks/gone',
  creates: {
    regional: { Parameters: { 'replication-type': 'regional-pd' } },
    zonal: { Parameters: { 'replication-type': 'None' } },
    mixed: { RequestedCapabilities: [capability(), capability('single-node-writer', 'block-device')] },
  },
})
