import { invalidMethod, resourceNotFound } from '../../../domain/refusals/http.ts'
import type { Resource } from '../../route.ts'
import { detach } from './detach.ts'
import { readRoutes } from './reads.ts'
import { writeRoutes } from './writes.ts'

export const volumes: Resource = {
  name: 'Volumes',
  description: 'CSI volumes. Secrets are stored, passed to the plugin, and never shown.',
  routes: [...readRoutes, ...writeRoutes, detach],
  unmatched: {
    '/v1/volume/csi/'(method, rest) {
      const depth = rest.split('/').length
      const isMissing = depth > 2 || (depth === 2 && (method === 'PUT' || method === 'DELETE'))
      const hint =
        'A volume has the paths ID, ID/create, ID/delete and ID/detach. An ID with a slash cannot be reached.'
      return isMissing ? resourceNotFound(hint) : invalidMethod(depth === 1 ? ['GET', 'PUT', 'DELETE'] : [])
    },
  },
}
