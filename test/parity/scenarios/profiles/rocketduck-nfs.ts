import { tourOf } from './_profile.ts'

export default tourOf({
  profile: 'rocketduck-nfs',
  fields: { Parameters: { uid: '1000', gid: '1000', mode: '770' } },
  unknownId: 'made-by-hand',
  creates: { nested: { Name: 'team/books' } },
})
