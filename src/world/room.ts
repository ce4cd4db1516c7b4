// What a test has the server keep is bounded by bytes, and over all regions, since they share the process's memory.
import { tooLargeToKeep } from '../domain/refusals/control.ts'
import { roughSize } from '../lang/json/size.ts'
import { LIMITS } from '../lang/limits.ts'
import { sizeOfImage } from '../store/images.ts'
import type { Checkpoint, World } from './world.ts'

const KEPT = {
  checkpoints: {
    limit: LIMITS.storeBytes,
    sizesIn: (world: World) => [...world.checkpoints.values()].map(sizeOfCheckpoint),
  },
  faults: { limit: LIMITS.dataBytes, sizesIn: (world: World) => world.faults.list().map(sizeOfSpec) },
  stubs: { limit: LIMITS.dataBytes, sizesIn: (world: World) => world.stubs.list().map(sizeOfSpec) },
}

const specSizes = new WeakMap<object, number>()

export function sizeOfSpec(spec: object): number {
  const size = specSizes.get(spec) ?? roughSize(spec)
  specSizes.set(spec, size)
  return size
}

export function sizeOfCheckpoint({ image, storage }: Checkpoint): number {
  return sizeOfImage(image) + storage.bytes
}

export function requireRoom(worlds: Iterable<World>, what: keyof typeof KEPT, addedBytes: number): void {
  const { limit, sizesIn } = KEPT[what]
  const bytes = [...worlds].flatMap(sizesIn).reduce((sum, size) => sum + size, addedBytes)
  if (bytes > limit) throw tooLargeToKeep(what, limit)
}
