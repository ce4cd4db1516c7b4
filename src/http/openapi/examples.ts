// The examples tell one story: the volumes `db`, `cache` and `old` on the plugin `sim`, and a job `db` that claims the
// first. A test runs each section of the API page from top to bottom.
import { described, string, type Shape } from '../../lang/shape/shape.ts'
import type { Route } from '../route.ts'

/** Stands for an ID that the server generates. The API page puts in that of the list's newest record. */
const idFrom = (list: string): string => `<ID from ${list}>`

export const generated = (noun: string, list: string): Shape =>
  described(string, `The ${noun}, from \`GET ${list}\``, idFrom(list))

const ALLOCATION = generated("allocation's ID", '/v1/allocations')
const PLUGIN = described(string, "The plugin's ID", 'sim')

/** By the end of the path up to the parameter. The first that fits counts. */
const PATH_PARAMETERS: [RegExp, Shape][] = [
  [/\/volume\/csi$/, described(string, "The volume's ID", 'db')],
  [/\/volume\/host$/, generated("host volume's ID", '/v1/volumes?type=host')],
  [/\/_mock\/plugins\/:id\/volumes$/, described(string, "The disk's ID in storage", 'vol-imported')],
  [/\/(plugin\/csi|plugins)$/, PLUGIN],
  [/\/versions$/, described(string, "The tag's name", 'good')],
  [/\/job$/, described(string, "The job's ID", 'db')],
  [/\/(allocations?|claims|logs)$/, ALLOCATION],
  [/\/deployment(\/[\w-]+)?$/, generated("deployment's ID", '/v1/deployments')],
  [/\/evaluation$/, generated("evaluation's ID", '/v1/evaluations')],
  [/\/volumes\/claim$/, generated("claim's ID", '/v1/volumes/claims')],
  [/\/node\/pool$/, described(string, "The pool's name", 'fast')],
  [/\/node$/, generated("node's ID", '/v1/nodes')],
  [/\/nodes$/, described(string, "The node's name", 'node-1')],
  [/\/token$/, generated("token's AccessorID", '/v1/acl/tokens')],
  [/\/role$/, generated("role's ID", '/v1/acl/roles')],
  [/\/scaling\/policy$/, generated("policy's ID", '/v1/scaling/policies')],
  [/\/(policy|role\/name)$/, described(string, 'Its name', 'storage')],
  [/\/namespace$/, described(string, "The namespace's name", 'apps')],
  [/\/checkpoints$/, described(string, "The checkpoint's name", 'seeded')],
  [/\/regions$/, described(string, "The region's name", 'worker-1')],
  [/\/faults$/, described(string, "The fault's ID", 'fault-1')],
  [/\/stubs$/, described(string, "The stub's ID", 'stub-1')],
  [/\/exits$/, described(string, "The rule's ID", 'exit-1')],
]

export function pathParametersOf({ url, params }: Route): Record<string, Shape> {
  const entries = [...url.matchAll(/\/:(\w+)/g)].map(({ 1: name = '', index }): [string, Shape] => {
    const usual = PATH_PARAMETERS.find(([before]) => before.test(url.slice(0, index)))?.[1]
    return [name, params?.[name] ?? usual ?? string]
  })
  return Object.fromEntries(entries)
}

const DeploymentID = idFrom('/v1/deployments')

/** By the route's name: bodies that hold a generated ID. */
const BODIES: Record<string, object | undefined> = {
  registerHostVolume: { Volume: { Name: 'logs', HostPath: '/srv/logs', NodeID: idFrom('/v1/nodes') } },
  promoteDeployment: { DeploymentID, All: true },
  pauseDeployment: { DeploymentID, Pause: true },
  unblockDeployment: { DeploymentID },
  setDeploymentHealth: { DeploymentID, HealthyAllocationIDs: [idFrom('/v1/allocations')] },
  updateToken: { AccessorID: idFrom('/v1/acl/tokens'), Name: 'backup', Type: 'client', Policies: ['storage'], ExpirationTTL: '1h' },
  updateRole: { ID: idFrom('/v1/acl/roles'), Name: 'storage', Description: 'Backups', Policies: [{ Name: 'storage' }] },
}

/** Failing an example of the whole body, only the fields that have one: Swagger UI would send "string" for the others. */
export function bodyExampleOf({ name, body }: Route): unknown {
  const whole = BODIES[name] ?? body?.example
  if (whole !== undefined || body?.kind !== 'struct') return whole
  const fields = Object.entries(body.fields).filter(([, field]) => field.example !== undefined)
  return fields.length > 0 ? Object.fromEntries(fields.map(([name, { example }]) => [name, example])) : undefined
}

const CANARY = 'a deployment under way, as when the job is updated with a canary'
const POLICY = 'the example of `putPolicy` first'

/** By the route's name: what its example needs that the examples at the top of its section do not make. */
export const PREREQUISITES: Record<string, string | undefined> = {
  deleteHostVolumeClaim: 'a job with a sticky host volume',
  dispatchJob: 'a parameterized job',
  dispatchJobPayload: 'a parameterized job',
  forcePeriodicJob: 'a periodic job',
  readScalingPolicy: 'a job with a `scaling` block',
  deleteServiceRegistration: 'a job with a service `web` whose provider is `nomad`',
  revertJob: 'the example of `scaleJob` first, which makes a second version',
  promoteDeployment: CANARY,
  failDeployment: CANARY,
  pauseDeployment: CANARY,
  setDeploymentHealth: CANARY,
  unblockDeployment: CANARY,
  createToken: POLICY,
  createRole: POLICY,
}

/** Where a route stands in its section: first those that make what the others need, and last those that end it. */
export function rankOf({ name, method }: Route): number {
  if (/^(bootstrap|create|register|put|add|save)/.test(name)) return 0
  if (name.startsWith('clear')) return 3
  return method === 'DELETE' || /^(stop|drain|purge|exit)/.test(name) ? 2 : 1
}
