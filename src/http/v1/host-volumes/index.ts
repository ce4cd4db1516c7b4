import { invalidMethod, resourceNotFound } from '../../../domain/refusals/http.ts'
import type { Resource } from '../../route.ts'
import { claimRoutes } from './claims.ts'
import { readRoutes } from './reads.ts'
import { PATHS_HINT, writeRoutes } from './writes.ts'

export const hostVolumes: Resource = {
  name: 'Host volumes',
  description: 'Dynamic host volumes, and the claims on sticky ones. `GET /v1/volumes?type=host` lists the volumes.',
  routes: [...readRoutes, ...writeRoutes, ...claimRoutes],
  unmatched: {
    '/v1/volume/host/': () => resourceNotFound(PATHS_HINT),
    '/v1/volumes/claim/': () => invalidMethod(['DELETE']),
  },
}
