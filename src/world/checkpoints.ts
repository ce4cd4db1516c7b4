import type { Cluster } from '../cluster/cluster.ts'
import type { ExclusiveOptions } from '../cluster/work/operations.ts'
import { noSuch, tooMany } from '../domain/refusals/control.ts'
import { PATIENCE_MS } from '../domain/refusals/remote-plugins.ts'
import { LIMITS } from '../lang/limits.ts'
import { requireRoom, sizeOfCheckpoint } from './room.ts'
import { continueIds } from './seeding.ts'
import type { Checkpoint, World } from './world.ts'

/** Replaces any checkpoint of that name. It waits for the operations in flight, so that none is saved half done. */
export function saveCheckpoint(world: World, name: string, allWorlds: () => Iterable<World>): Promise<void> {
  const { checkpoints } = world
  const save = async (): Promise<void> => {
    if (!checkpoints.has(name) && checkpoints.size >= LIMITS.controls) throw tooMany('checkpoints', LIMITS.controls)
    const checkpoint = await capture(world)
    const replaced = checkpoints.get(name)
    requireRoom(allWorlds(), 'checkpoints', sizeOfCheckpoint(checkpoint) - (replaced ? sizeOfCheckpoint(replaced) : 0))
    checkpoints.set(name, checkpoint)
  }
  const patience = patienceWith(world)
  return world.operations.betweenMoves(() => alone(world, undefined, save, { patience }), patience)
}

/** Faults, quirks, the clock and the journal stay as they are. */
export function restoreCheckpoint(world: World, name: string): Promise<void> {
  const { checkpoints, operations } = world
  const checkpoint = checkpoints.get(name)
  if (!checkpoint) throw noSuch('checkpoint', name, [...checkpoints.keys()])
  operations.endMoves()
  return alone(world, checkpoint.storage.prepare, async (cluster) => {
    await restore(world, checkpoint)
    continueIds(world)
    await operations.recover(cluster)
  })
}

/** Runs an exclusive operation. A real driver does its part first, so that one that hangs holds up only this caller. */
export function alone(
  world: World,
  prepare: (() => Promise<void>) | undefined,
  work: (cluster: Cluster) => Promise<void>,
  { afterwards, patience = patienceWith(world) }: ExclusiveOptions = {},
): Promise<void> {
  const { driver, faults, operations } = world
  return faults.skipDelays(async () => {
    if (driver.untilAnswered) await operations.run({ isControl: true }, driver.untilAnswered)
    if (prepare) {
      // An operation that is between two calls must end first, or `prepare` would take its disk from under it.
      await operations.exclusively(() => {}, { patience })
      await operations.run({ isControl: true }, prepare)
    }
    return operations.exclusively(work, { afterwards, patience })
  })
}

function patienceWith({ driver }: World): AbortSignal | undefined {
  return driver.unanswered && AbortSignal.timeout(PATIENCE_MS)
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
