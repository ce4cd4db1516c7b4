// Every operation of the committed spec, sent as the API page offers it, and its reply held to the spec's schema.
import { Ajv2020 } from 'ajv/dist/2020.js'
import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import t from 'tap'
import { completeRequest } from '../../src/http/openapi/page-scripts.ts'
import { startServer } from '../../src/http/server.ts'
import { packageFile } from '../../src/runtime/package-files.ts'
import { hostJob, hostVolumeBody } from '../support/host-volumes.ts'
import { open, send, type Endpoint } from '../support/http.ts'
import { startWorld } from '../support/world.ts'

const spec = JSON.parse(readFileSync(packageFile('openapi/openapi.json'), 'utf8'))
const ajv = new Ajv2020({ strict: false, validateFormats: false }).addSchema(spec, 'spec')
const operations = Object.entries<object>(spec.paths).flatMap(([path, methods]) =>
  Object.entries<any>(methods).map(([method, operation]) => ({ ...operation, path, method })),
)
const named = (id: string) => operations.find(({ operationId }) => operationId === id)

const nomad = await startWorld(t, { acl: true })

Object.assign(globalThis, { location: new URL(`${nomad.address}/_mock/docs`) })

const TaskGroups = [{ Name: 'db', Tasks: [{ Name: 'other', Driver: 'exec' }] }]

/** Does what the operation says that its example needs. A job that this makes has the operation's name. */
async function arrange({ operationId: ID, description }: any): Promise<void> {
  const [, need = ''] = /The example needs\*\* (.*)/.exec(description) ?? []
  const [, earlier] = /example of `(\w+)` first/.exec(need) ?? []
  const register = (fields: object) => nomad.call('PUT /v1/jobs', { Job: { ID, TaskGroups, ...fields } })
  if (earlier) assert.equal(await tryOut(named(earlier)), undefined)
  if (/parameterized/.test(need)) await register({ Type: 'batch', ParameterizedJob: { MetaOptional: ['volume'] } })
  if (/periodic/.test(need)) await register({ Type: 'batch', Periodic: { Specs: ['@daily'] } })
  if (/scaling/.test(need)) await register({ TaskGroups: [{ ...TaskGroups[0], Scaling: { Max: 2 } }] })
  if (/service/.test(need))
    await register({ TaskGroups: [{ ...TaskGroups[0], Services: [{ Name: 'web', Provider: 'nomad' }] }] })
  if (/sticky/.test(need)) {
    await nomad.call('PUT /v1/volume/host/create', hostVolumeBody('sticky'))
    await register(hostJob(ID, 'sticky', { Sticky: true }).Job)
  }
  if (/canary/.test(need))
    for (const v of ['1', '2']) await register({ Meta: { v }, Update: { MaxParallel: 1, Canary: 1 } })
}

async function requestOf({ operationId, method, path, parameters = [], requestBody }: any) {
  const query = new URLSearchParams()
  for (const { name, in: place, required, example } of parameters) {
    if (place === 'path') path = path.replace(`{${name}}`, encodeURIComponent(example ?? operationId))
    else if (example !== undefined) query.set(name, example)
    else assert(!required, `${name} of ${operationId} has no example`)
  }
  const example = requestBody?.content['application/json']?.example
  assert(example || !requestBody?.required, `${operationId} has no example`)
  const headers = { 'X-Nomad-Token': nomad.token! }
  const { url, body } = await completeRequest({ url: `${path}?${query}`, headers, body: JSON.stringify(example) })
  return {
    line: `${method.toUpperCase()} ${url.slice(nomad.address.length)}`,
    body: body && JSON.parse(body as string),
  }
}

/** What is wrong with the reply. */
async function tryOut(operation: any, server: Endpoint = nomad): Promise<string | undefined> {
  const { line, body } = await requestOf(operation)
  if (operation.operationId === 'streamEvents') {
    const { statusCode } = (await open(server, line)).destroy()
    return statusCode === 200 ? undefined : `${line}: ${statusCode}`
  }
  const { status, text, json, headers } = await send(server, line, { body })
  const declared = status < 300 && operation.responses[status]
  if (!declared) return `${line}: ${status} ${text}`
  if (/ignor/.test(String(headers['x-mock-hint']))) return `${line}: ${headers['x-mock-hint']}`
  if (operation.operationId === 'readTaskLogs' && text === '') return undefined // The task has written nothing.
  if (!declared.content) return json === undefined ? undefined : `${line} has a reply that the spec leaves out`

  const steps = [operation.path, operation.method, 'responses', status, 'content', 'application/json', 'schema']
  const pointer = steps.map((step) => encodeURIComponent(String(step).replaceAll('/', '~1'))).join('/')
  const validate = ajv.getSchema(`spec#/paths/${pointer}`)!
  return validate(JSON.parse(text)) ? undefined : `${line}: ${ajv.errorsText(validate.errors)}`
}

t.test('each section works as given, from top to bottom', async (t) => {
  const faults = []
  // An operation by POST has the examples of its twin by PUT.
  const inOrder = operations
    .filter(({ operationId }) => !/^bootstrap|ByPost$/.test(operationId))
    .sort((a, b) => a['x-order'] - b['x-order'])
  const start = ['createVolumes', 'registerJob'].map(named)
  for (const { name } of spec.tags) {
    await nomad.reset()
    for (const operation of new Set([...start, ...inOrder.filter(({ tags }) => tags[0] === name)])) {
      await arrange(operation)
      faults.push(await tryOut(operation))
    }
  }
  t.strictSame([...new Set(faults.filter(Boolean))], [])

  const waiting = await startServer({ acl: true })
  t.teardown(waiting.close)
  t.equal(await tryOut(named('bootstrapAcls'), waiting), undefined)
})

t.test('operations and schemas have names that a generated client can use', async (t) => {
  const ids = operations.map(({ operationId }) => operationId)
  t.strictSame(
    ids.filter((id, at) => !/^[a-z][A-Za-z]+$/.test(id) || ids.indexOf(id) !== at),
    [],
  )
  t.strictSame(
    Object.keys(spec.components.schemas).filter(
      (name) => !/^[A-Z][A-Za-z]+$/.test(name) || /(Request|Response)Item$/.test(name),
    ),
    [],
  )
  const bodies = operations.flatMap(({ operationId, requestBody, responses }) =>
    [requestBody, ...Object.values(responses)].map((each) => [operationId, each?.content?.['application/json']]),
  )
  t.strictSame(
    bodies.filter(([, media]) => (media?.schema.items ?? media?.schema)?.properties).map(([id]) => id),
    [],
    'no body is an object without a name',
  )
})

/** The places where a value of the reply's schema would not be of the request's, as a generated type sees them. */
function misfits(reply: any, request: any, place: string): string[] {
  const optionsOf = (schema: any): any[] => {
    if (schema.$ref) return optionsOf(spec.components.schemas[schema.$ref.split('/').at(-1)])
    return schema.anyOf?.flatMap(optionsOf) ?? [schema.type].flat().map((type) => ({ ...schema, type }))
  }
  const wanted = optionsOf(request)
  if (wanted.some(({ type }) => !type)) return []
  return optionsOf(reply).flatMap(({ type, items, properties = {}, additionalProperties }) => {
    const fit = wanted.find((option) => option.type === type)
    if (!fit) return [place]
    if (items) return misfits(items, fit.items, `${place}[]`)
    if (additionalProperties) return misfits(additionalProperties, fit.additionalProperties ?? {}, `${place}.*`)
    const shared = Object.keys(properties).filter((key) => fit.properties?.[key])
    return shared.flatMap((key) => misfits(properties[key], fit.properties[key], `${place}.${key}`))
  })
}

t.test('what was read can be sent back, by the types of a generated client', async (t) => {
  const pairs: [string, string, ((body: any) => object)?][] = [
    ['readVolume', 'registerVolumes', (body) => body.properties.Volumes.items],
    ['readVolume', 'createVolumes', (body) => body.properties.Volumes.items],
    ['readHostVolume', 'createHostVolume', (body) => body.properties.Volume],
    ['readJob', 'registerJob', (body) => body.properties.Job],
    ['parseJob', 'planJob', (body) => body.properties.Job],
    ['readNodePool', 'putNodePool'],
    ['readNamespace', 'putNamespace'],
    ['readVariable', 'putVariable'],
    ['readPolicy', 'putPolicy'],
    ['readRole', 'updateRole'],
    ['readToken', 'updateToken'],
  ]
  for (const [read, write, partOf = (body: object) => body] of pairs) {
    const reply = named(read).responses[200].content['application/json'].schema
    const { $ref } = named(write).requestBody.content['application/json'].schema
    t.strictSame(misfits(reply, partOf(spec.components.schemas[$ref.split('/').at(-1)]), read), [], write)
  }
})
