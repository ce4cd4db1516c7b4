import swagger, { type StaticDocumentSpec } from '@fastify/swagger'
import swaggerUi from '@fastify/swagger-ui'
import Fastify, { type FastifyInstance } from 'fastify'
import { compareOperations, completeRequest, searchPlugin } from './page-scripts.ts'
import type { Spec } from './spec.ts'

/** An app that never listens: the server injects requests for /_mock/docs into it. */
export async function buildSwaggerUi(spec: Spec): Promise<FastifyInstance> {
  const app = Fastify()
  await app.register(swagger, { mode: 'static', specification: { document: spec as StaticDocumentSpec['document'] } })
  await app.register(swaggerUi, {
    routePrefix: '/_mock/docs',
    theme: { title: 'nomad-csi-mock API' },
    uiConfig: { layout: 'BaseLayout', filter: true, displayOperationId: true, defaultModelsExpandDepth: 0, plugins: [searchPlugin], operationsSorter: compareOperations as never, requestInterceptor: completeRequest as never },
  })
  await app.ready()
  return app
}
