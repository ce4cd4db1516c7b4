import { invalidVariableMethod, missingPath } from '../../../domain/refusals/variables.ts'
import type { Resource } from '../../route.ts'
import { readRoutes } from './reads.ts'
import { writeRoutes } from './writes.ts'

export const variables: Resource = {
  name: 'Variables',
  description: 'Where tools keep their state, credentials and locks. A stub answers ahead of these routes.',
  routes: [...readRoutes, ...writeRoutes],
  unmatched: { '/v1/var/': (_method, path) => (path === '' ? missingPath() : invalidVariableMethod()) },
}
