import { goQuote } from '../../lang/go-text.ts'
import { Refusal } from '../refusal.ts'

const FIND_IT = "A node is named by its whole ID, not by its name. GET /v1/nodes lists the nodes' IDs."

export const missingNodeId = (): Refusal => new Refusal(500, 'missing node ID', FIND_IT)

/** Nomad answers a read with 404, and a write with 500. */
export const nodeNotFound = (status: 404 | 500): Refusal => new Refusal(status, 'node not found', FIND_IT)

export const badNodeListFields = ({ message, hint }: Refusal): Refusal =>
  new Refusal(400, `Failed to parse node list fields: ${message}`, hint)

export const invalidEligibility = (given: string): Refusal =>
  new Refusal(500, `invalid scheduling eligibility ${goQuote(given)}`, 'Set Eligibility to "eligible" or "ineligible".')

export const eligibleWhileDraining = (): Refusal =>
  new Refusal(
    500,
    "can not set node's scheduling eligibility to eligible while it is draining",
    'End the drain first: `nomad node drain -disable`.',
  )

export const unknownNode = (id: string, status: 404 | 500 = 404): Refusal =>
  new Refusal(status, `Unknown node ${id}`, FIND_IT)

export const allocationUnknownToNodes = (id: string): Refusal =>
  new Refusal(404, `Unknown allocation ${goQuote(id)}`, 'GET /v1/allocations?namespace=* lists the allocations.')

export const noPathToNode = (status: 404 | 500 = 500): Refusal =>
  new Refusal(
    status,
    'No path to node',
    'The node is down. PUT /_mock/nodes/NAME with {"status": "ready"} brings it back.',
  )

export const missingMeta = (): Refusal =>
  new Refusal(400, 'missing required Meta object', 'Send {"Meta": {"KEY": "value"}}. A value of null takes a key away.')

const KEY_ADVICE = 'A key is names joined by dots, each starting with a letter or _, as in storage.tier.'

export const emptyMetaKey = (): Refusal => new Refusal(400, 'metadata keys must not be empty', KEY_ADVICE)

export const badMetaKey = (key: string): Refusal =>
  new Refusal(400, `${goQuote(key)} is invalid; metadata keys must be valid dotted hcl identifiers`, KEY_ADVICE)
