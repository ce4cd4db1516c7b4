import type { Shape, StructShape } from './shape.ts'

export type JsonSchema = Record<string, unknown>

export interface SchemaStyle {
  /** Go decodes a struct with any of its fields missing, and with any others beside them. */
  lenient?: boolean
  /** Called for each Go struct; what it returns stands in for the struct's schema, such as a `$ref`. */
  share?: (shape: StructShape, schema: JsonSchema) => JsonSchema
}

export function jsonSchemaOf(shape: Shape, style: SchemaStyle = {}): JsonSchema {
  return {
    ...typeSchema(shape, style),
    ...(shape.description && { description: shape.description }),
    ...(shape.example !== undefined && { examples: [shape.example] }),
  }
}

function typeSchema(shape: Shape, style: SchemaStyle): JsonSchema {
  switch (shape.kind) {
    case 'string':
      return { type: 'string', ...(shape.choices && { enum: shape.choices }) }
    case 'bool':
      return { type: 'boolean' }
    case 'int':
      return { type: 'integer', ...(shape.min !== undefined && { minimum: shape.min, maximum: shape.max }) }
    case 'float':
      return { type: 'number' }
    case 'time':
      return { type: 'string', format: 'date-time' }
    case 'any':
      return {}
    case 'list':
      return { type: 'array', items: jsonSchemaOf(shape.of, style) }
    case 'map':
      return { type: 'object', additionalProperties: jsonSchemaOf(shape.of, style) }
    case 'struct':
      return structSchema(shape, style)
    case 'nullable':
      return orNull(jsonSchemaOf(shape.of, style))
    case 'either':
      return { anyOf: shape.options.map((option) => jsonSchemaOf(option, style)) }
    case 'converted':
      return jsonSchemaOf(shape.from, style)
  }
}

function structSchema(shape: StructShape, style: SchemaStyle): JsonSchema {
  const fields = Object.entries(shape.fields)
  // Nothing of such a struct is read, and generators would take an object with no properties for an empty one.
  if (style.lenient && fields.length === 0) return {}
  const required = fields.filter(([, field]) => !field.optional).map(([name]) => name)
  const schema = {
    type: 'object',
    properties: Object.fromEntries(fields.map(([name, field]) => [name, jsonSchemaOf(field, style)])),
    ...(!style.lenient && { ...(required.length > 0 && { required }), additionalProperties: false }),
  }
  return shape.name && style.share ? style.share(shape, schema) : schema
}

function orNull(schema: JsonSchema): JsonSchema {
  const isPlainType = typeof schema.type === 'string' && !schema.enum
  return isPlainType ? { ...schema, type: [schema.type, 'null'] } : { anyOf: [schema, { type: 'null' }] }
}
