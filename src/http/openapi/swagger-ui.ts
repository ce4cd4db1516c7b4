import swagger, { type StaticDocumentSpec } from '@fastify/swagger'
import swaggerUi from '@fastify/swagger-ui'
import Fastify, { type FastifyInstance } from 'fastify'
import type { Spec } from './spec.ts'

/** As much of Immutable.js as the search needs. */
interface Collection {
  size: number
  get(key: string): Collection
  getIn(keys: string[]): unknown
  set(key: string, value: Collection): Collection
  map(change: (item: Collection, key: string) => Collection): Collection
  filter(passes: (item: Collection) => boolean): Collection
}

/** Swagger UI's own search looks at the tags alone. This runs in the browser, so it may use nothing from outside. */
function searchPlugin(): object {
  return {
    fn: {
      opsFilter(groups: Collection, phrase: string): Collection {
        const words = phrase.toLowerCase().split(/\s+/)
        const places = [['method'], ['path'], ['operation', 'summary'], ['operation', 'operationId']]
        return groups
          .map((group, tag) => {
            const found = group.get('operations').filter((operation) => {
              const text = [tag, ...places.map((keys) => operation.getIn(keys))].join(' ').toLowerCase()
              return words.every((word) => text.includes(word))
            })
            return group.set('operations', found)
          })
          .filter((group) => group.get('operations').size > 0)
      },
    },
  }
}

/** An app that never listens: the server injects requests for /_mock/docs into it. */
export async function buildSwaggerUi(spec: Spec): Promise<FastifyInstance> {
  const app = Fastify()
  await app.register(swagger, { mode: 'static', specification: { document: spec as StaticDocumentSpec['document'] } })
  await app.register(swaggerUi, {
    routePrefix: '/_mock/docs',
    theme: { title: 'nomad-csi-mock API' },
    uiConfig: { layout: 'BaseLayout', filter: true, displayOperationId: true, plugins: [searchPlugin] },
  })
  await app.ready()
  return app
}
