import { setImmediate as nextTurn } from 'node:timers/promises'
import { createAclState } from '../cluster/acl/state.ts'
import type { Cluster } from '../cluster/cluster.ts'
import { createWorkloadState } from '../cluster/state.ts'
import type { Quirk } from '../domain/quirks.ts'
import { simulatedDriver } from '../driver/simulated/driver.ts'
import { Clock } from '../runtime/clock.ts'
import { Ids } from '../runtime/ids.ts'
import { Locks } from '../runtime/locks.ts'
import type { Image } from '../store/images.ts'
import { openStore } from '../store/store.ts'
import { Faults } from './faults.ts'
import { Journal } from './journal.ts'
import type { QuirkSwitches } from './quirk-switches.ts'
import type { Scenario } from './scenario/load.ts'
import { populate, reopen } from './starting-world.ts'
import { observed, withFaults, type CsiCall } from './watched-driver.ts'
import { Watchers } from './watchers.ts'

/** How a world starts, and starts again on reset. */
export interface Blueprint {
  acl: boolean
  rootToken: string | undefined
  nodes: number | undefined
  quirks: QuirkSwitches
  seed: number | undefined
  scenario: Scenario | undefined
  onCsiCall?: (call: CsiCall) => void
  /** Hears of a failure in work that no request is waiting for. */
  onError: (error: unknown) => void
}

/** One region: a cluster, and all that a test can arrange around it. */
export interface World {
  readonly blueprint: Blueprint
  readonly cluster: Cluster
  readonly quirks: Set<Quirk>
  readonly faults: Faults
  readonly journal: Journal
  readonly watchers: Watchers
  readonly checkpoints: Map<string, Image>
  /** The store as it started, once that has been built. */
  startingImage?: Image
  /** The index at which the store last held just that. */
  startingIndex?: number
}

export async function openWorld(region: string, blueprint: Blueprint, file?: string): Promise<World> {
  // A kept store does not take the scenario until a reset, so a mistake in it is looked for in memory first.
  if (file !== undefined && blueprint.scenario) await closeWorld(await openWorld(region, blueprint))
  const store = openStore(file)
  const clock = new Clock(blueprint.onError)
  const faults = new Faults()
  const quirks = new Set<Quirk>()
  const driver = withFaults(simulatedDriver(store.storage, clock), faults)
  const cluster: Cluster = {
    region,
    store,
    driver: blueprint.onCsiCall ? observed(driver, blueprint.onCsiCall) : driver,
    clock,
    ids: new Ids(),
    quirks,
    volumeLocks: new Locks(),
    acl: createAclState(store, blueprint.acl),
    workloads: createWorkloadState(store),
  }
  const world: World = {
    blueprint,
    cluster,
    quirks,
    faults,
    journal: new Journal(),
    watchers: new Watchers(cluster),
    checkpoints: new Map(),
  }
  try {
    await store.ledger.allOrNothing(() => (store.ledger.index === 0 ? populate(world) : reopen(world)))
  } catch (error) {
    await closeWorld(world)
    throw error
  }
  return world
}

/** Back to the starting world. Checkpoints stay. */
export async function resetWorld(world: World): Promise<void> {
  const { cluster, faults } = world
  await faults.hurry()
  faults.reset()
  forgetRequests(world)
  cluster.clock.reset()
  await cluster.store.ledger.allOrNothing(() => populate(world))
}

/** Empties the journal, and the record from which least-privilege policies are made. */
export function forgetRequests({ journal, cluster }: World): void {
  journal.clear()
  cluster.acl.asked.clear()
}

export async function closeWorld({ cluster, faults, watchers }: World): Promise<void> {
  await faults.hurry()
  watchers.close()
  // The reads that were just woken still need the store.
  await nextTurn()
  cluster.clock.cancelAlarms()
  cluster.store.close()
}
