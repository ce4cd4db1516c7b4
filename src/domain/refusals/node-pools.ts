import { goQuote } from '../../lang/go-text.ts'
import { combined, Refusal } from '../refusal.ts'

const LIST_ADVICE = '`nomad node pool list` shows the pools that exist.'

export const invalidPool = (name: string, faults: Refusal[]): Refusal =>
  combined(faults, 400).prefixed(`invalid node pool ${goQuote(name)}: `)

export const badPoolName = (name: string, pattern: RegExp): Refusal =>
  new Refusal(
    400,
    `invalid name ${goQuote(name)}, must match regex ${pattern.source}`,
    'A name is 1 to 128 letters, digits, hyphens and underscores.',
  )

export const longPoolDescription = (most: number): Refusal =>
  new Refusal(400, `description longer than ${most}`, `Shorten the description to ${most} bytes.`)

export const builtInPoolStays = (action: 'modifying' | 'deleting', name: string): Refusal =>
  new Refusal(
    action === 'modifying' ? 400 : 500,
    `${action} node pool ${goQuote(name)} is not allowed`,
    'The pools "all" and "default" are built in.',
  )

export const unlicensedScheduler = (): Refusal =>
  new Refusal(
    500,
    'Feature "Node Pools Governance" is unlicensed',
    'Only Nomad Enterprise takes a SchedulerConfiguration. Leave it out.',
  )

export const poolNameMismatch = (): Refusal =>
  new Refusal(400, 'Node pool name does not match request path', 'The path and the Name in the body must be the same.')

export const poolNotFound = (): Refusal => new Refusal(404, 'node pool not found', LIST_ADVICE)

export const noPoolToDelete = (name: string): Refusal => new Refusal(500, `node pool ${name} not found`, LIST_ADVICE)

export const emptyPoolName = (): Refusal =>
  new Refusal(400, 'node pool name is empty', "Put the pool's name in the path: DELETE /v1/node/pool/NAME.")

export const poolHasNodes = (name: string, region: string): Refusal =>
  new Refusal(
    500,
    `node pool ${goQuote(name)} has nodes in regions: [${region}]`,
    'Remove its nodes, or move them to another pool with PUT /_mock/nodes/NAME.',
  )

export const poolHasJobs = (name: string, region: string): Refusal =>
  new Refusal(500, `node pool ${goQuote(name)} has non-terminal jobs in regions: [${region}]`, 'Stop its jobs first.')

export const prefixNotAllowed = (): Refusal =>
  new Refusal(400, 'prefix argument not allowed', "A pool's nodes and jobs take a filter, but no prefix.")
