import { tourOf } from './_profile.ts'

export default tourOf({
  profile: 'democratic-nfs',
  unknownId: 'gone',
  creates: { indexed: { Name: 'db[0]' }, formatted: { MountOptions: { FSType: 'ext4' } } },
})
