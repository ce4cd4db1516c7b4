import { tourOf } from './_profile.ts'

export default tourOf({
  profile: 'democratic-iscsi',
  unknownId: 'gone',
  creates: {
    decimal: { RequestedCapacityMin: 10 ** 10, RequestedCapacityMax: 10 ** 10 },
    formatted: { MountOptions: { FSType: 'nfs' } },
  },
})
