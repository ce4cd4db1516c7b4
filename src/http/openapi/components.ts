// The names of the spec's schemas, which become the names of types in a generated client.
import type { FastifyInstance } from 'fastify'
import { jsonSchemaOf, type JsonSchema } from '../../lang/shape/json-schema.ts'
import type { Shape } from '../../lang/shape/shape.ts'

/** Where a shape is used. */
export interface Use {
  /** Such as `Plugin`. */
  subject: string
  /** Such as `ReadPlugin`. */
  operation: string
  role: 'Request' | 'Response'
  /** As Go decodes: with any field missing, and any other beside them. */
  isLenient?: boolean
}

/** Gives each struct one entry among the spec's components. */
export class Components {
  readonly #app: FastifyInstance
  readonly #taken = new Set<string>()
  /** By the text of a struct's schema. */
  readonly #names = new Map<string, string>()

  constructor(app: FastifyInstance) {
    this.#app = app
  }

  schemaOf(shape: Shape, use: Use): JsonSchema {
    return jsonSchemaOf(withName(shape, use.operation + use.role), {
      lenient: use.isLenient,
      share: ({ name }, schema) => ({ $ref: `${this.#add(name, schema, use)}#` }),
    })
  }

  /** Go has different structs of one name. The later ones are named for where they are used: `PluginCSITopology`. */
  #add(goName: string, schema: JsonSchema, { subject, operation, isLenient }: Use): string {
    const bare = goName.replace(/^.*\./, '').replace(/\W/g, '')
    const usual = isLenient && !bare.endsWith('Request') ? `${bare}Input` : bare
    const text = `${usual} ${JSON.stringify(schema)}`
    const known = this.#names.get(text)
    if (known) return known

    const candidates = [usual, ...(isLenient ? [`${bare}Input`] : []), subject + usual, operation + usual]
    const name = candidates.find((candidate) => !this.#taken.has(candidate))
    if (!name) throw new Error(`${operation} has several different structs named ${goName}`)
    this.#taken.add(name)
    this.#names.set(text, name)
    this.#app.addSchema({ $id: name, ...schema })
    return name
  }
}

/** A body, or the entry of a list, that has no name of its own is named for its operation. */
function withName(shape: Shape, name: string): Shape {
  if (shape.kind === 'converted') return { ...shape, from: withName(shape.from, name) }
  if (shape.kind === 'list') return { ...shape, of: withName(shape.of, `${name}Item`) }
  if (shape.kind !== 'struct' || shape.name) return shape
  return { ...shape, name: Object.keys(shape.fields).length > 0 ? name : 'Empty' }
}
