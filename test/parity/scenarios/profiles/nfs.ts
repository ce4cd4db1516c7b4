import { tourOf } from './_profile.ts'

export default tourOf({
  profile: 'nfs',
  fields: { Parameters: { server: 'nas', share: '/export/' } },
  unknownId: 'made-by-hand',
  creates: { kept: { Parameters: { server: 'nas', share: '/export', subDir: 'team/a', onDelete: 'retain' } } },
})
