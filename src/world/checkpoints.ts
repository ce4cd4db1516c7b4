import { resume } from '../cluster/settle.ts'
import { noSuch, tooMany } from '../domain/refusals/control.ts'
import { LIMITS } from '../lang/limits.ts'
import { continueIds } from './seeding.ts'
import type { World } from './world.ts'

/** Saves Nomad's state and the plugins' storage, replacing any checkpoint of that name. */
export function saveCheckpoint({ checkpoints, cluster }: World, name: string): void {
  if (!checkpoints.has(name) && checkpoints.size >= LIMITS.checkpoints) throw tooMany('checkpoints', LIMITS.checkpoints)
  checkpoints.set(name, cluster.store.images.capture())
}

/** Faults, quirks, the clock and the journal stay as they are. */
export async function restoreCheckpoint(world: World, name: string): Promise<void> {
  const { checkpoints, cluster, faults } = world
  const image = checkpoints.get(name)
  if (!image) throw noSuch('checkpoint', name, [...checkpoints.keys()])
  await faults.hurry()
  cluster.clock.cancelAlarms()
  cluster.store.images.restore(image)
  continueIds(world)
  await resume(cluster)
}

export function deleteCheckpoint({ checkpoints }: World, name: string): void {
  if (!checkpoints.delete(name)) throw noSuch('checkpoint', name, [...checkpoints.keys()])
}
