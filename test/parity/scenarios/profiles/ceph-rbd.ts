import { capability } from '../../../support/volumes.ts'
import { tourOf } from './_profile.ts'

export default tourOf({
  profile: 'ceph-rbd',
  fields: { Parameters: { clusterID: 'ceph', pool: 'nomad' }, Secrets: { userID: 'admin', userKey: 'key' } },
  unknownId: '0001-0004-ceph-0000000000000002-00000000-0000-4000-8000-000000000002',
  creates: {
    both: { RequestedCapabilities: [capability('multi-node-multi-writer'), capability()] },
    keyless: { Secrets: { userID: 'admin' } },
    poolless: { Parameters: { clusterID: 'ceph' } },
  },
})
