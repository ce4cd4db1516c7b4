import { tourOf } from './_profile.ts'

export default tourOf({ profile: 'portworx', unknownId: '123456789012345678' })
