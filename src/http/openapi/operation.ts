// Turns a route's definition into the schema that @fastify/swagger reads.
import type { Refusal } from '../../domain/refusal.ts'
import { emptyBody, malformedInput } from '../../domain/refusals/http.ts'
import { groupBy } from '../../lang/collections.ts'
import { jsonSchemaOf, type JsonSchema } from '../../lang/shape/json-schema.ts'
import { bool, counter, described, object, optional, string, type Shape } from '../../lang/shape/shape.ts'
import { open } from '../needs.ts'
import { HINT_HEADER } from '../reply/hint.ts'
import type { Method, Resource, Route } from '../route.ts'
import { scopeOf } from '../scopes.ts'
import type { Components } from './components.ts'
import { pathParametersOf, PREREQUISITES } from './examples.ts'

const REGION_QUERY = { region: 'The world to act on. Default: `global`' }
const NOMAD_QUERY = {
  namespace: 'Default: `default`. On a list, `*` spans all',
  pretty: optional(bool, 'Indents the reply. As on Nomad, so does `false`'),
}
const BLOCKING_QUERY = {
  index: optional(counter, "Waits until the reply's X-Nomad-Index is past this one"),
  wait: 'The longest wait, such as `10s`. Default: 5 minutes',
  stale: optional(bool, 'Accepted, with no effect'),
}

const INDEX_HEADER = { 'X-Nomad-Index': { type: 'integer', description: 'Pass it as `index` to wait for a change' } }
const PAGING_HEADER = {
  'X-Nomad-Nexttoken': { type: 'string', description: 'Set while more remain. Pass it as `next_token`' },
}

const controlErrorShape = object({ error: described(string, 'Such as `NOT_FOUND`'), message: string }, 'MockError')

/** Gives the schema of a body. */
type Describe = (shape: Shape, role: 'Request' | 'Response') => JsonSchema

export function operationOf(route: Route, method: Method, { name: tag }: Resource, components: Components): JsonSchema {
  const { isControl } = scopeOf(route)
  const { name } = route
  const isUsualMethod = method === [route.method].flat()[0]
  const where = { subject: pascalCase(tag.replace(/^Control: |s$/g, '')), operation: pascalCase(name) }
  const describe: Describe = (shape, role) =>
    components.schemaOf(shape, { ...where, role, isLenient: role === 'Request' && !isControl })
  const usualQuery = { ...(route.watch && BLOCKING_QUERY), ...(!isControl && NOMAD_QUERY), ...REGION_QUERY }
  const prerequisite = PREREQUISITES[name] && `**The example needs** ${PREREQUISITES[name]}.`
  return {
    tags: [tag],
    operationId: isUsualMethod ? name : `${name}By${pascalCase(method.toLowerCase())}`,
    summary: route.summary,
    description: [route.description, `**Needs:** ${route.needs.words}`, prerequisite].filter(Boolean).join('\n\n'),
    ...(route.needs === open && { security: [] }),
    params: parameters(pathParametersOf(route)),
    // The route's own come first, and have the last word.
    querystring: parameters({ ...route.query, ...usualQuery, ...route.query }),
    ...(route.requestHeaders && { headers: parameters(route.requestHeaders) }),
    ...(route.body && { body: describe(route.body, 'Request') }),
    ...(route.takesBytes && { body: { type: 'string', contentEncoding: 'binary' }, consumes: ['application/octet-stream'] }),
    response: { [route.replyStatus ?? 200]: success(route, describe), ...failures(route, describe) },
  }
}

function pascalCase(words: string): string {
  return words.replace(/(?:^|\W+)(\w)/g, (_, first: string) => first.toUpperCase())
}

/** A description alone stands for a string that may be left out. */
function parameters(given: Record<string, Shape | string>): JsonSchema {
  const shapeOf = (each: Shape | string): Shape => (typeof each === 'string' ? optional(string, each) : each)
  const fields = Object.fromEntries(Object.entries(given).map(([name, each]) => [name, shapeOf(each)]))
  const { additionalProperties: _othersAreIgnored, ...schema } = jsonSchemaOf(object(fields))
  return schema
}

function success({ reply, watch, query = {} }: Route, describe: Describe): JsonSchema {
  if (!reply) return { description: 'Done', type: 'null' }
  return {
    description: reply.description ?? 'Done',
    ...(watch && { headers: { ...INDEX_HEADER, ...('next_token' in query && PAGING_HEADER) } }),
    content: { 'application/json': { schema: describe(reply, 'Response') } },
  }
}

function failures(route: Route, describe: Describe): JsonSchema {
  const { isControl, refuse } = scopeOf(route)
  const refusals = [
    ...(route.refusals?.() ?? []),
    ...(route.body && !route.bodyIsOptional && !isControl ? [emptyBody()] : []),
    ...(route.body && isControl ? [malformedInput('unknown key "nmae"; did you mean "name"?')] : []),
  ]

  function failure(description: string, typical: readonly Refusal[] = []): JsonSchema {
    const schema = describe(isControl ? controlErrorShape : string, 'Response')
    const examples = typical.map(refuse).map(({ body, text }, at) => [`Example ${at + 1}`, { value: body ?? text }] as const)
    const media = { schema, ...(examples.length > 0 && { examples: Object.fromEntries(examples) }) }
    return {
      description,
      headers: { [HINT_HEADER]: { type: 'string', description: 'The cause, and the fix' } },
      content: { [isControl ? 'application/json' : 'text/plain']: media },
    }
  }

  const byStatus = [...groupBy(refusals, ({ status }) => status)]
  return {
    ...Object.fromEntries(byStatus.map(([status, typical]) => [status, failure('Refused', typical)])),
    ...(route.needs !== open && { 403: failure('The token lacks a right. The hint names it') }),
    default: failure('Any other refusal'),
  }
}
