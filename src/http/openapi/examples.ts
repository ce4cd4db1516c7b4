// The examples tell one story: the volume `db` on the plugin `sim`, and a job `db` that claims it. A test runs them all.
import { described, string, type Shape } from '../../lang/shape/shape.ts'
import type { Route } from '../route.ts'

/** An ID that the server generates has no example, since none would work. */
const generated = (noun: string, list: string): Shape => described(string, `The ${noun}, from \`GET ${list}\``)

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
  [/\/(allocations?|claims)$/, ALLOCATION],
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

/**
 * The shape's own, or else one of those fields that have one: Swagger UI would send "string" for every other.
 * A shape says with `null` that none could work, as where the body repeats a generated ID.
 */
export function exampleOf(shape: Shape): unknown {
  if (shape.example !== undefined || shape.kind !== 'struct') return shape.example
  const fields = Object.entries(shape.fields).filter(([, field]) => field.example !== undefined)
  return fields.length > 0 ? Object.fromEntries(fields.map(([name, { example }]) => [name, example])) : undefined
}
