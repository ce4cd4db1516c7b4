import { tourOf } from './_profile.ts'

export default tourOf({
  profile: 'efs',
  fields: { Parameters: { provisioningMode: 'efs-ap', fileSystemId: 'fs-0123abcd' } },
  unknownId: 'fs-4567cdef:/data',
  creates: { static: { Parameters: { provisioningMode: 'static', fileSystemId: 'fs-0123abcd' } } },
})
