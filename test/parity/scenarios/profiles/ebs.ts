import { capability } from '../../../support/volumes.ts'
import { tourOf } from './_profile.ts'

export default tourOf({
  profile: 'ebs',
  unknownId: 'vol-0123456789abcdef0',
  creates: {
    formatted: { Parameters: { TYPE: 'io2', blockSize: '4096' } },
    'multi-attach': {
      Parameters: { type: 'io2' },
      RequestedCapabilities: [capability('multi-node-multi-writer', 'block-device')],
    },
    zoned: { RequestedTopologies: { Required: [{ Segments: { 'topology.ebs.csi.aws.com/zone': 'us-east-1b' } }] } },
  },
})
