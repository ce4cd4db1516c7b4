// Refusals of the routes for allocations, evaluations and plugins.
import { goQuote } from '../../lang/go-text.ts'
import { Refusal } from '../refusal.ts'

const WHY_GONE = 'It takes the whole ID. A purge or system gc removes those that have finished.'

export const allocationNotFound = (): Refusal => new Refusal(404, 'alloc not found', WHY_GONE)

export const noAllocationToStop = (): Refusal => new Refusal(404, 'allocation not found', WHY_GONE)

/** Nomad does not admit that an allocation exists to a token that may not read it. */
export const unknownAllocation = (id: string, denial: Refusal): Refusal =>
  new Refusal(500, `Unknown allocation ${goQuote(id)}`, denial.hint)

export const evaluationNotFound = (): Refusal => new Refusal(404, 'eval not found', WHY_GONE)

export const filterWithOthers = (): Refusal =>
  new Refusal(
    400,
    'Filter expression cannot be used with other filter parameters',
    'Put JobID == "…" or Status == "…" into the filter, in place of job= and status=.',
  )

export const missingPluginId = (): Refusal =>
  new Refusal(500, 'missing plugin ID', 'The path is /v1/plugin/csi/ID. GET /v1/plugins?type=csi lists the IDs.')

export const pluginNotFound = (id: string): Refusal =>
  new Refusal(404, 'plugin not found', `No job runs a plugin "${id}". Run one, or PUT /_mock/plugins/${id}.`)

export const noHealthyController = (id: string): Refusal =>
  new Refusal(
    500,
    `failed to find instances of controller plugin ${goQuote(id)}`,
    `No controller of the plugin "${id}" is running and healthy. Start one.`,
  )

export const emptyName = (what: string): Refusal => {
  const message = `the path must end in the ${what}`
  return new Refusal(400, message, message)
}
