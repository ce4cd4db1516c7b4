// The spec comes from a Fastify instance of its own, built when it is first asked for, so that the schemas cost the
// server's start nothing.
import swagger from '@fastify/swagger'
import Fastify, { type FastifyInstance } from 'fastify'
import type { JsonSchema, SchemaStyle } from '../../lang/shape/json-schema.ts'
import { packageVersion } from '../../runtime/package-files.ts'
import type { Resource } from '../route.ts'
import { operationOf } from './operation.ts'

export type Spec = ReturnType<FastifyInstance['swagger']>

const DESCRIPTION = `An emulator of the CSI storage API of HashiCorp Nomad 1.11.3.

Routes under \`/v1\` answer as Nomad does: bodies are JSON whatever their content type, keys match in any letter case,
errors are plain text, and most mistakes of a client get the status 500. Every refusal has an \`X-Mock-Hint\` header.

Routes under \`/_mock\` are the emulator's own. They refuse unknown keys, and report errors as JSON.`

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

  const styles = { request: { lenient: true, share: sharing(app, 'Input') }, reply: { share: sharing(app, '') } }
  for (const { name, routes } of resources) {
    for (const route of routes) {
      app.route({ method: route.method, url: route.url, schema: operationOf(route, name, styles), handler() {} })
    }
  }
  await app.ready()
  return app.swagger()
}

/** Gives each Go struct one entry among the spec's components. Different structs of one name are numbered. */
function sharing(app: FastifyInstance, suffix: string): SchemaStyle['share'] {
  const variants = new Map<string, string[]>()
  return (shape, schema): JsonSchema => {
    const name = shape.name.replace(/^.*\./, '').replace(/\W/g, '') + suffix
    const text = JSON.stringify(schema)
    const known = variants.get(name) ?? []
    const isNew = !known.includes(text)
    if (isNew) variants.set(name, [...known, text])
    const position = isNew ? known.length : known.indexOf(text)
    const $id = position === 0 ? name : `${name}${position + 1}`
    if (isNew) app.addSchema({ $id, ...schema })
    return { $ref: `${$id}#` }
  }
}
