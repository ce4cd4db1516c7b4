import { unknownPath } from '../../domain/refusals/http.ts'
import { lazily } from '../../lang/lazily.ts'
import { anything, described } from '../../lang/shape/shape.ts'
import { open } from '../needs.ts'
import { route, type Resource } from '../route.ts'

/** `resources` is a function because these routes are among them. */
export function docControls(resources: () => readonly Resource[]): Resource {
  // Both depend on the routes alone, so all instances in a process share them.
  const specOf = lazily(async () => (await import('../openapi/spec.ts')).buildSpec(resources()))
  const swaggerUi = lazily(async () => (await import('../openapi/swagger-ui.ts')).buildSwaggerUi(await specOf()))

  const spec = route({
    method: 'GET',
    url: '/_mock/openapi.json',
    name: 'readSpec',
    summary: 'Read this specification',
    needs: open,
    reply: described(anything, 'An OpenAPI 3.1 document'),
    handle: async () => ({ body: await specOf() }),
  })

  const page = route({
    method: 'GET',
    url: '/_mock/docs',
    aliases: ['/_mock/docs/*'],
    name: 'openApiPage',
    summary: 'Browse this specification in Swagger UI',
    needs: open,
    async handle({ path, query, response }) {
      const region = query.get('region')
      if (region && path === '/_mock/docs/json') {
        return { body: (await import('../openapi/spec.ts')).specInRegion(await specOf(), region) }
      }
      const { statusCode, headers, rawPayload } = await (await swaggerUi()).inject(encodeURI(path))
      if (statusCode !== 200) throw unknownPath()
      return { headers: { 'Content-Type': String(headers['content-type']) }, stream: () => response.end(rawPayload) }
    },
  })

  return { name: 'Control: pages', description: 'The dashboard and the documentation.', routes: [spec, page] }
}
