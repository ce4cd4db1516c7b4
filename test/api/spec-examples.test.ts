// Every operation of the committed spec, sent as the API page offers it, and its reply held to the spec's schema.
import { Ajv2020 } from 'ajv/dist/2020.js'
import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import t from 'tap'
import { startServer } from '../../src/http/server.ts'
import { packageFile } from '../../src/runtime/package-files.ts'
import { hostJob } from '../support/host-volumes.ts'
import { open, send, type Endpoint } from '../support/http.ts'
import { startWorld } from '../support/world.ts'

const spec = JSON.parse(readFileSync(packageFile('openapi/openapi.json'), 'utf8'))
const ajv = new Ajv2020({ strict: false, validateFormats: false }).addSchema(spec, 'spec')
const operations = Object.entries<object>(spec.paths).flatMap(([path, methods]) =>
  Object.entries<any>(methods).map(([method, operation]) => ({ ...operation, path, method })),
)
const named = (id: string) => operations.find(({ operationId }) => operationId === id)

const nomad = await startWorld(t, { acl: true })

/** By a word of the operation's name: the examples that a reader runs before it, beside the volume and the job. */
const EARLIER: [RegExp, string[]][] = [
  [/^(deregisterVolume|deleteVolume|detachVolume|claimVolume)/, ['stopJob']],
  [/^deleteSnapshot/, ['createSnapshots']],
  [/HostVolume/, ['createHostVolume']],
  [/NodePool/, ['putNodePool']],
  [/Variable/, ['putVariable']],
  [/Namespace/, ['putNamespace']],
  [/Policy|Role|Token/, ['putPolicy']],
  [/^(read|update|delete)(Role|Token)/, ['createRole', 'createToken']],
  [/Checkpoint/, ['saveCheckpoint']],
  [/^removeRegion/, ['addRegion']],
  [/^removeFault/, ['addFault']],
  [/^removeStub/, ['addStub']],
  [/^removePlugin/, ['putPlugin']],
  [/^removeNode/, ['putNode']],
  [/^removeExitRule/, ['addExitRule']],
  [/^untagJob/, ['tagJobVersion']],
  [/^revertJob/, ['scaleJob']],
]

/** What the examples do not make, for the operations whose ID has no example. */
async function arrange(name: string): Promise<void> {
  const TaskGroups = [{ Name: 'db', Tasks: [{ Name: 'other', Driver: 'exec' }] }]
  const register = (fields: object) => nomad.call('PUT /v1/jobs', { Job: { ID: 'other', TaskGroups, ...fields } })
  if (/^dispatch/.test(name)) await register({ Type: 'batch', ParameterizedJob: { MetaOptional: ['volume'] } })
  if (/^forcePeriodic/.test(name)) await register({ Type: 'batch', Periodic: { Specs: ['@daily'] } })
  if (/ScalingPolicy/.test(name)) await register({ TaskGroups: [{ ...TaskGroups[0], Scaling: { Max: 2 } }] })
  if (/^deleteHostVolumeClaim/.test(name)) await register(hostJob('other', 'scratch', { Sticky: true }).Job)
  if (/^(?!read|list).*Deployment/.test(name)) await register({ ID: 'db', Update: { MaxParallel: 1, Canary: 1 } })
}

/** The latest record of the list that the words name, as in "from `GET /v1/nodes`". */
async function lookUp(words: string): Promise<any> {
  const [, list] = /`(GET [^`]+)`/.exec(words) ?? []
  if (!list) return { ID: 'other' }
  const records: any[] = await nomad.call(list)
  return records.toSorted((a, b) => a.CreateIndex - b.CreateIndex).at(-1)
}

/** No example could work where the body holds an ID that the server generates. */
const OWN_BODIES: Record<string, (record: any) => object | Promise<object>> = {
  registerHostVolume: async () => ({
    Volume: { Name: 'logs', HostPath: '/srv', NodeID: (await lookUp('`GET /v1/nodes`')).ID },
  }),
  promoteDeployment: ({ ID }) => ({ DeploymentID: ID, All: true }),
  pauseDeployment: ({ ID }) => ({ DeploymentID: ID, Pause: true }),
  unblockDeployment: ({ ID }) => ({ DeploymentID: ID }),
  setDeploymentHealth: async ({ ID }) => ({
    DeploymentID: ID,
    HealthyAllocationIDs: [(await lookUp('`GET /v1/allocations`')).ID],
  }),
  updateToken: ({ AccessorID }) => nomad.call(`GET /v1/acl/token/${AccessorID}`),
  updateRole: ({ ID }) => nomad.call(`GET /v1/acl/role/${ID}`),
}

async function requestOf({ operationId, method, path, parameters = [], requestBody }: any) {
  const query = new URLSearchParams()
  let record
  for (const { name, in: place, required, example, description } of parameters) {
    if (example === undefined && !required) continue
    if (example === undefined) record = await lookUp(description)
    const value = example ?? record.ID ?? record.AccessorID
    if (place === 'path') path = path.replace(`{${name}}`, value)
    else query.set(name, value)
  }
  const { [operationId]: ownBody = () => assert.fail(`${operationId} has no example`) } = OWN_BODIES
  const example = requestBody?.content['application/json']?.example
  const body = example ?? (requestBody?.required ? await ownBody(record) : undefined)
  return { line: `${method.toUpperCase()} ${path}?${query}`, body }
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
  if (!declared.content) return json === undefined ? undefined : `${line} has a reply that the spec leaves out`

  const steps = [operation.path, operation.method, 'responses', status, 'content', 'application/json', 'schema']
  const pointer = steps.map((step) => encodeURIComponent(String(step).replaceAll('/', '~1'))).join('/')
  const validate = ajv.getSchema(`spec#/paths/${pointer}`)!
  return validate(JSON.parse(text)) ? undefined : `${line}: ${ajv.errorsText(validate.errors)}`
}

t.test('every example works as given', async (t) => {
  const faults = []
  // An operation by POST has the examples of its twin by PUT.
  for (const operation of operations.filter(({ operationId }) => !/^bootstrap|ByPost$/.test(operationId))) {
    const name = operation.operationId
    const earlier = EARLIER.flatMap(([pattern, names]) => (pattern.test(name) ? names : []))
    await nomad.reset()
    for (const each of ['createVolumes', 'registerJob', ...earlier]) {
      if (each !== name) faults.push(await tryOut(named(each)))
    }
    await arrange(name)
    faults.push(await tryOut(operation))
    await nomad.regions.remove('worker-1').catch(() => {})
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
    Object.keys(spec.components.schemas).filter((name) => !/^[A-Z][A-Za-z]+$/.test(name) || name.endsWith('Item')),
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
