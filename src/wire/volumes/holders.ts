// The part of a volume's reply that shows who holds it.
import type { Claim } from '../../domain/claims/claim.ts'
import type { VolumeName } from '../../domain/volumes/volume.ts'
import { anything, list, nullable, record, type StructOf } from '../../lang/shape/shape.ts'
import type { Store } from '../../store/store.ts'
import { allocationStub, allocationStubShape } from '../allocations/allocation.ts'

export const holderFields = {
  Allocations: list(allocationStubShape),
  ReadAllocs: record(nullable(anything)),
  WriteAllocs: record(nullable(anything)),
}

export type Holders = StructOf<typeof holderFields>

/** Without the allocations' stubs, which only a read shows. */
export function holdersBy(claims: readonly Claim[]): Holders {
  const inMode = (wanted: Claim['mode']): Record<string, null> =>
    Object.fromEntries(claims.filter(({ mode }) => mode === wanted).map(({ allocationId }) => [allocationId, null]))
  return { Allocations: [], ReadAllocs: inMode('read'), WriteAllocs: inMode('write') }
}

export function holdersOf(store: Store, { namespace, id }: VolumeName): Holders {
  const claims = store.claims.ofVolume(namespace, id)
  const allocations = claims.flatMap(({ allocationId }) => store.allocations.get(allocationId) ?? [])
  return { ...holdersBy(claims), Allocations: allocations.map(allocationStub) }
}
