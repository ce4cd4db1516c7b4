// The spec comes from a Fastify instance of its own, built when it is first asked for, so that the schemas cost the
// server's start nothing.
import swagger from '@fastify/swagger'
import Fastify, { type FastifyInstance } from 'fastify'
import type { JsonSchema } from '../../lang/shape/json-schema.ts'
import type { Shape } from '../../lang/shape/shape.ts'
import { packageVersion } from '../../runtime/package-files.ts'
import type { Resource, Route } from '../route.ts'
import { scopeOf } from '../scopes.ts'
import { Components } from './components.ts'
import { bodyExampleOf, rankOf } from './examples.ts'
import { operationOf } from './operation.ts'

export type Spec = Exclude<ReturnType<FastifyInstance['swagger']>, string>

const DESCRIPTION = `An emulator of the CSI storage API of HashiCorp Nomad 1.11.3. [Open the dashboard](/_mock/ui).

Routes under \`/v1\` answer as Nomad does: bodies are JSON whatever their content type, keys match in any letter case,
errors are plain text, and most mistakes of a client get the status 500. Every refusal has an \`X-Mock-Hint\` header.

Routes under \`/_mock\` are the emulator's own. They refuse unknown keys, and report errors as JSON.

The examples tell one story, so start with \`createVolumes\` and \`registerJob\`. From there, each section works from top to
bottom, and an example that needs more says so. For \`<ID from LIST>\`, the API page sends the ID of that list's newest record.
The routes of ACLs need \`--acl\`.`

/** For the API page of one region, whose requests go there. */
export function specInRegion(spec: Spec, region: string): Spec {
  const link = `(/_mock/ui?${new URLSearchParams({ region })}). **This page acts on the region \`${region}\`.**`
  return { ...spec, info: { ...spec.info, description: DESCRIPTION.replace('(/_mock/ui).', () => link) } } as Spec
}

export async function buildSpec(resources: readonly Resource[]): Promise<Spec> {
  const app = Fastify({ exposeHeadRoutes: false })
  // The routes here are never served, so their schemas need no compiling.
  app.setValidatorCompiler(() => () => true)
  app.setSerializerCompiler(() => JSON.stringify)

  await app.register(swagger, {
    openapi: {
      openapi: '3.1.0',
      info: { title: 'nomad-csi-mock', version: packageVersion(), description: DESCRIPTION, license: { name: 'MIT', identifier: 'MIT' } },
      servers: [{ url: '/' }],
      tags: resources
        .filter(({ name }, at) => resources.findIndex((other) => other.name === name) === at)
        .map(({ name, description }) => ({ name, description })),
      components: { securitySchemes: { token: { type: 'apiKey', in: 'header', name: 'X-Nomad-Token' } } },
      security: [{ token: [] }, {}],
    },
    refResolver: { buildLocalReference: (schema) => String(schema.$id) },
  })

  const components = new Components(app)
  for (const resource of resources) {
    for (const [position, route] of resource.routes.entries()) {
      for (const method of [route.method].flat()) {
        // The spec groups operations by path, so their order on the page needs a key of its own.
        const schema: JsonSchema = { ...operationOf(route, method, resource, components), 'x-order': rankOf(route) * 100 + position }
        app.route({ method, url: route.url, schema, handler() {} })
      }
    }
  }
  await app.ready()
  const spec = app.swagger() as Spec
  const { paths } = spec as { paths: Paths }
  for (const route of resources.flatMap(({ routes }) => routes)) completeRequestBodies(paths, route)
  return spec
}

type Paths = Record<string, Record<string, { requestBody?: RequestBody }>>

interface RequestBody {
  required: boolean
  description?: string
  content: Record<string, object>
}

/** @fastify/swagger calls every body required, and drops the words and the example beside a `$ref`. */
function completeRequestBodies(paths: Paths, route: Route): void {
  const operations = paths[route.url.replace(/:(\w+)/g, '{$1}')] ?? {}
  for (const method of [route.method].flat()) {
    const requestBody = operations[method.toLowerCase()]?.requestBody
    if (!requestBody) continue
    const { body, bodyIsOptional, takesBytes } = route
    const mayBeEmpty = body && scopeOf(route).isControl ? isAllOptional(body) : Boolean(bodyIsOptional ?? takesBytes)
    const example = body && (bodyExampleOf(route) ?? (mayBeEmpty ? {} : undefined))
    requestBody.required = !mayBeEmpty
    if (body?.description) requestBody.description = body.description
    if (example) requestBody.content['application/json'] = { ...requestBody.content['application/json'], example }
  }
}

function isAllOptional(shape: Shape): boolean {
  return shape.kind === 'struct' && Object.values(shape.fields).every(({ optional }) => optional)
}
