import { notEmulated } from '../../domain/refusals/http.ts'
import type { Resource } from '../route.ts'
import { deploymentRoutes } from './jobs/deployments.ts'
import { dryRunRoutes } from './jobs/dry-runs.ts'
import { readRoutes } from './jobs/reads.ts'
import { registerRoutes } from './jobs/register.ts'
import { stopAndEvaluateRoutes } from './jobs/stop-and-evaluate.ts'

const NOT_EMULATED = /\/(action|actions|dispatch|dispatch\/payload|periodic\/force|revert|scale|services|stable|tag)$/

export const jobs: Resource = {
  name: 'Jobs',
  description: 'Jobs claim volumes and run plugins. They are placed on nodes, but no task is ever executed.',
  routes: [...registerRoutes, ...readRoutes, ...stopAndEvaluateRoutes, ...dryRunRoutes, ...deploymentRoutes],
  strays: {
    '/v1/job/': (method, rest) => (NOT_EMULATED.test(rest) ? notEmulated(`${method} /v1/job/${rest}`) : undefined),
  },
}
