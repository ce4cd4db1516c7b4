import { noSuch, tooMany } from '../domain/refusals/control.ts'
import { LIMITS } from '../lang/limits.ts'
import { continueIds } from './seeding.ts'
import type { Checkpoint, World } from './world.ts'

/** Replaces any checkpoint of that name. It waits for the operations in flight, so that none is saved half done. */
export function saveCheckpoint(world: World, name: string): Promise<void> {
  const { checkpoints, faults, operations } = world
  return faults.skipDelays(() =>
    operations.exclusively(async () => {
      if (!checkpoints.has(name) && checkpoints.size >= LIMITS.checkpoints)
        throw tooMany('checkpoints', LIMITS.checkpoints)
      checkpoints.set(name, await capture(world))
    }),
  )
}

/** Faults, quirks, the clock and the journal stay as they are. */
export function restoreCheckpoint(world: World, name: string): Promise<void> {
  const { checkpoints, faults, operations } = world
  const checkpoint = checkpoints.get(name)
  if (!checkpoint) throw noSuch('checkpoint', name, [...checkpoints.keys()])
  return faults.skipDelays(() =>
    operations.exclusively(async (cluster) => {
      await restore(world, checkpoint)
      continueIds(world)
      await operations.recover(cluster)
    }),
  )
}

export function deleteCheckpoint({ checkpoints }: World, name: string): void {
  if (!checkpoints.delete(name)) throw noSuch('checkpoint', name, [...checkpoints.keys()])
}

export async function capture({ cluster, driver }: World): Promise<Checkpoint> {
  return { storage: await driver.save(), image: cluster.store.images.capture() }
}

export async function restore({ cluster }: World, { image, storage }: Checkpoint): Promise<void> {
  await storage.restore()
  cluster.store.images.restore(image)
}
