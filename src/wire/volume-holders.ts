// The part of a volume's reply that shows who holds it.
import type { Volume } from '../domain/volume.ts'
import { anything, list, nullable, record, type StructOf } from '../lang/shape.ts'
import type { Store } from '../store/store.ts'
import { allocationStub, allocationStubShape } from './allocations.ts'

export const holderFields = {
  Allocations: list(allocationStubShape),
  ReadAllocs: record(nullable(anything)),
  WriteAllocs: record(nullable(anything)),
}

export type Holders = StructOf<typeof holderFields>

export function holdersOf(store: Store, volume: Volume): Holders {
  const claims = store.claims.ofVolume(volume.namespace, volume.id)
  const inMode = (wanted: string): Record<string, null> =>
    Object.fromEntries(claims.filter(({ mode }) => mode === wanted).map(({ allocationId }) => [allocationId, null]))
  const allocations = claims.flatMap(({ allocationId }) => store.allocations.get(allocationId) ?? [])
  return { Allocations: allocations.map(allocationStub), ReadAllocs: inMode('read'), WriteAllocs: inMode('write') }
}
