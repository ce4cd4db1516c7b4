// The part of a volume's reply that shows who holds it.
import type { Allocation } from '../../domain/allocations/allocation.ts'
import type { Claim } from '../../domain/claims/claim.ts'
import { anything, list, nullable, record, type StructOf } from '../../lang/shape/shape.ts'
import { allocationStub, allocationStubShape } from '../allocations/allocation.ts'

export const holderFields = {
  Allocations: list(allocationStubShape),
  ReadAllocs: record(nullable(anything)),
  WriteAllocs: record(nullable(anything)),
}

export type Holders = StructOf<typeof holderFields>

/** Only a read shows the `allocations`. */
export function holdersBy(claims: readonly Claim[], allocations: readonly Allocation[] = []): Holders {
  const inMode = (wanted: Claim['mode']): Record<string, null> =>
    Object.fromEntries(claims.filter(({ mode }) => mode === wanted).map(({ allocationId }) => [allocationId, null]))
  return { Allocations: allocations.map(allocationStub), ReadAllocs: inMode('read'), WriteAllocs: inMode('write') }
}
