// An update takes effect at once here, so there never is a deployment. Clients ask all the same.
import { deploymentNotFound } from '../../../domain/refusals/jobs.ts'
import { anything, list, nullable } from '../../../lang/shape/shape.ts'
import { inNamespace } from '../../needs.ts'
import { uuidOf } from '../../request/parameters.ts'
import { route, type Route } from '../../route.ts'
import type { Watch } from '../../watch.ts'

const watch: Watch = { kind: 'job', concerns: () => false }
const read = { method: 'GET', needs: inNamespace('read-job'), watch } as const
const emptyList = { reply: list(anything), handle: () => ({ body: [] }) }

export const deploymentRoutes: Route[] = [
  route({ ...read, ...emptyList, url: '/v1/deployments', summary: 'List deployments: none' }),
  route({ ...read, ...emptyList, url: '/v1/job/:id/deployments', summary: "List a job's deployments: none" }),
  route({
    ...read,
    url: '/v1/job/:id/deployment',
    summary: "Read a job's latest deployment: `null`",
    reply: nullable(anything),
    handle: () => ({ body: null }),
  }),
  route({
    ...read,
    url: '/v1/deployment/:id',
    summary: 'Read a deployment: not found',
    refusals: () => [deploymentNotFound()],
    handle({ param }) {
      uuidOf('deployment', param('id'))
      throw deploymentNotFound()
    },
  }),
]
