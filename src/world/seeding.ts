// What `--seed` makes repeatable: a world's IDs, and the time that it starts at.
import type { Cluster } from '../cluster/cluster.ts'
import { Ids } from '../runtime/ids.ts'

/** The part of a world that its seed bears on. */
export interface Seeded {
  readonly cluster: Cluster
  readonly blueprint: { seed: number | undefined; seedOfIds?: number }
  readonly startingIndex?: number
}

/** The date of a seeded starting world. It is built before a test can freeze the clock, and must not vary. */
export const SEEDED_START = Date.UTC(2025, 0, 1)

/** Each series has IDs of its own, so that what one made cannot collide with what another makes. */
export function restartIds({ cluster, blueprint }: Seeded, series: string): void {
  const seed = blueprint.seed ?? blueprint.seedOfIds
  if (seed !== undefined) cluster.ids.restart(`${seed} ${cluster.region} ${series}`)
}

/** For a store that was filled earlier: a series that it has seen would repeat IDs that it holds. */
export function continueIds(world: Seeded): void {
  restartIds(world, `from ${world.cluster.store.ledger.index}`)
}

export function madeUpRootToken(seed: number | undefined): string {
  const ids = new Ids()
  if (seed !== undefined) ids.restart(`${seed} root token`)
  return ids.uuid()
}

/** Whether the world is seeded and nothing has happened in it, so that its time can still be `SEEDED_START`. */
export function isAtSeededStart({ blueprint, cluster, startingIndex }: Seeded): boolean {
  return blueprint.seed !== undefined && cluster.clock.isUntouched && cluster.store.ledger.index === startingIndex
}
