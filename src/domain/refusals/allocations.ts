import { goQuote } from '../../lang/go-text.ts'
import { Refusal } from '../refusal.ts'

export const WHY_GONE = 'It takes the whole ID. A purge or system gc removes those that have finished.'

export const allocationNotFound = (): Refusal => new Refusal(404, 'alloc not found', WHY_GONE)

export const noAllocationToStop = (): Refusal => new Refusal(404, 'allocation not found', WHY_GONE)

/** Nomad does not admit that an allocation exists to a token that may not read it. */
export const unknownAllocation = (id: string, denial: Refusal): Refusal =>
  new Refusal(500, `Unknown allocation ${goQuote(id)}`, denial.hint)
