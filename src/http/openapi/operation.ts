// Turns a route's definition into the schema that @fastify/swagger reads.
import type { Refusal } from '../../domain/refusal.ts'
import { emptyBody,malformedInput } from '../../domain/refusals/http.ts'
import { jsonSchemaOf,type JsonSchema,type SchemaStyle } from '../../lang/shape/json-schema.ts'
import type { Shape } from '../../lang/shape/shape.ts'
import { open } from '../needs.ts'
import { controlError,HINT_HEADER } from '../reply/hint.ts'
import type { Route } from '../route.ts'
import { scopeOf } from '../scopes.ts'

export interface Styles {
  request: SchemaStyle
  reply: SchemaStyle
}

const REGION_QUERY = { region: 'The world to act on. Default: `global`' }
const NOMAD_QUERY = { namespace: 'Default: `default`. On a list, `*` spans all', pretty: 'Indents the reply' }
const BLOCKING_QUERY = {
  index: "Waits until the reply's X-Nomad-Index is past this one",
  wait: 'The longest wait, such as `10s`. Default: 5 minutes',
  stale: 'Accepted, with no effect',
}

const CONTROL_ERROR = {
  type: 'object',
  properties: { error: { type: 'string' }, message: { type: 'string' } },
  required: ['error', 'message'],
}

export function operationOf(route: Route, tag: string, styles: Styles): JsonSchema {
  const { isControl } = scopeOf(route)
  const query = { ...route.query, ...(route.watch && BLOCKING_QUERY), ...(!isControl && NOMAD_QUERY), ...REGION_QUERY }
  return {
    tags: [tag],
    summary: route.summary,
    description: [route.description, `**Needs:** ${route.needs.words}`].filter(Boolean).join('\n\n'),
    ...(route.needs === open && { security: [] }),
    querystring: parameters(query),
    ...(route.requestHeaders && { headers: parameters(route.requestHeaders) }),
    ...(route.body && { body: bodySchema(route.body, isControl ? {} : styles.request) }),
    response: { [route.replyStatus ?? 200]: success(route, styles.reply), ...failures(route, isControl) },
  }
}

// Beside a $ref the body's example would be lost, so the outermost struct is written in place.
function bodySchema(body: Shape, style: SchemaStyle): JsonSchema {
  return jsonSchemaOf(body.kind === 'struct' ? { ...body, name: '' } : body, style)
}

function parameters(descriptions: Record<string, Shape | string>): JsonSchema {
  const properties = Object.entries(descriptions).map(([name, description]) => [name, typeof description === 'string' ? { type: 'string', description } : jsonSchemaOf(description)])
  return { type: 'object', properties: Object.fromEntries(properties) as JsonSchema }
}

function success({ reply, watch }: Route, style: SchemaStyle): JsonSchema {
  if (!reply) return { description: 'Done', type: 'null' }
  return {
    description: reply.description ?? 'Done',
    ...(watch && { headers: { 'X-Nomad-Index': { type: 'integer', description: 'Pass it as `index` to wait for a change' } } }),
    content: { 'application/json': { schema: jsonSchemaOf(reply, style) } },
  }
}

function failures(route: Route, isControl: boolean): JsonSchema {
  const refusals = [
    ...(route.refusals?.() ?? []),
    ...(route.body && !route.bodyIsOptional && !isControl ? [emptyBody()] : []),
    ...(route.body && isControl ? [malformedInput('unknown key "nmae"; did you mean "name"?')] : []),
  ]
  const statuses = new Set(refusals.map(({ status }) => status))
  const withStatus = (wanted: number): Refusal[] => refusals.filter(({ status }) => status === wanted)
  return {
    ...Object.fromEntries([...statuses].map((status) => [status, failure('Refused', withStatus(status), isControl)])),
    ...(route.needs !== open && { 403: failure('The token lacks a right. The hint names it', [], isControl) }),
    default: failure('Any other refusal', [], isControl),
  }
}

function failure(description: string, refusals: readonly Refusal[], isControl: boolean): JsonSchema {
  const examples = refusals.map((refusal) => (isControl ? controlError(refusal).body : refusal.message))
  const schema = {
    ...(isControl ? CONTROL_ERROR : { type: 'string' }),
    ...(examples.length > 0 && { examples }),
  }
  return {
    description,
    headers: { [HINT_HEADER]: { type: 'string', description: 'The cause, and the fix' } },
    content: { [isControl ? 'application/json' : 'text/plain']: { schema } },
  }
}
