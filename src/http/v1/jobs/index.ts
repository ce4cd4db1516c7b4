import { notEmulated } from '../../../domain/refusals/http.ts'
import { noTagInPath } from '../../../domain/refusals/versions.ts'
import type { Resource } from '../../route.ts'
import { childRoutes } from './children.ts'
import { dryRunRoutes } from './dry-runs.ts'
import { readRoutes } from './reads.ts'
import { registerRoutes } from './register.ts'
import { revertRoutes } from './revert.ts'
import { scaleRoutes } from './scale.ts'
import { scalingPolicyRoutes } from './scaling-policies.ts'
import { stopAndEvaluateRoutes } from './stop-and-evaluate.ts'
import { versionRoutes } from './versions.ts'

const NOT_EMULATED = /\/(action|actions)$/

export const jobs: Resource = {
  name: 'Jobs',
  description: 'Jobs claim volumes and run plugins. They are placed on nodes, but no task is ever executed.',
  routes: [
    ...registerRoutes,
    ...readRoutes,
    ...stopAndEvaluateRoutes,
    ...childRoutes,
    ...dryRunRoutes,
    ...scaleRoutes,
    ...scalingPolicyRoutes,
    ...versionRoutes,
    ...revertRoutes,
  ],
  unmatched: {
    '/v1/job/'(method, rest) {
      if (rest.endsWith('/tag') && !rest.includes('/versions/')) return noTagInPath()
      return NOT_EMULATED.test(rest) ? notEmulated(`${method} /v1/job/${rest}`) : undefined
    },
  },
}
