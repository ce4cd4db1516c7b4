import { tourOf } from './_profile.ts'

export default tourOf({ profile: 'strict', unknownId: '0123456789abcdef01234567' })
