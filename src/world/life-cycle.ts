// Opening, resetting and closing a world.
import { setImmediate as nextTurn } from 'node:timers/promises'
import { createAclState } from '../cluster/acl/state.ts'
import type { Cluster, ClusterState } from '../cluster/cluster.ts'
import { Operations } from '../cluster/work/operations.ts'
import { Waiters } from '../cluster/work/waiters.ts'
import type { Quirk } from '../domain/quirks.ts'
import { withHostPlugins } from '../driver/host-plugins.ts'
import { observed } from '../driver/observed.ts'
import { simulatedDriver } from '../driver/simulated/driver.ts'
import { Clock } from '../runtime/clock.ts'
import { Ids } from '../runtime/ids.ts'
import { openStore } from '../store/store.ts'
import { CallLog } from './calls.ts'
import { alone } from './checkpoints.ts'
import { Faults } from './faults.ts'
import { Journal } from './journal.ts'
import { Lockstep } from './lockstep.ts'
import { withHazards } from './problems/hazards.ts'
import { readQuirks, setQuirks } from './quirk-switches.ts'
import { connect, expectNoneOutOfReach } from './remote-plugins.ts'
import { continueIds } from './seeding.ts'
import { withReadyTimes } from './snapshot-times.ts'
import { populate, reopen } from './starting-world.ts'
import { Stubs } from './stubs.ts'
import { withFaults } from './watched-driver.ts'
import { Watchers } from './watchers.ts'
import type { Blueprint, World } from './world.ts'

interface Placement {
  /** Without one, the world lives in memory. */
  file?: string
  /** The last index of an earlier world of this name, whose watchers must not sleep through this one's writes. */
  afterIndex?: number
}

export async function openWorld(
  region: string,
  blueprint: Blueprint,
  { file, afterIndex }: Placement = {},
): Promise<World> {
  const store = openStore(file)
  const clock = new Clock()
  const faults = new Faults()
  const quirks = new Set<Quirk>()
  const { wrapDriver = (driver) => driver, onCsiCall, remotes } = blueprint
  const simulated = withReadyTimes(simulatedDriver(store, clock, blueprint), store, clock)
  const connected = await (remotes && connect(remotes, simulated, store, file))?.catch((error: unknown) => {
    store.close()
    throw error
  })
  const followed = wrapDriver(withHazards(connected?.driver ?? simulated, store, clock))
  const faulty = withFaults(withHostPlugins(followed), faults)
  const driver = onCsiCall ? observed(faulty, onCsiCall) : faulty
  const state: ClusterState = {
    region,
    store,
    clock,
    ids: new Ids(),
    quirks,
    acl: createAclState(store, blueprint.acl, blueprint.borrowedToken),
    waiters: new Waiters(store),
  }
  const calls = new CallLog(clock)
  const operations = new Operations(state, driver, blueprint.onError, (call) => calls.add(call))
  const world: World = {
    blueprint,
    cluster: operations.view,
    operations,
    driver,
    quirks,
    faults,
    stubs: new Stubs(blueprint.methodsServedAt),
    journal: new Journal(calls),
    calls,
    watchers: new Watchers(operations.view),
    lockstep: blueprint.lockstep ? new Lockstep(operations, blueprint.onError) : undefined,
    checkpoints: new Map(),
  }
  try {
    const isReopened = store.ledger.index > 0
    if (isReopened && blueprint.scenario && !remotes) await rehearse(region, blueprint)
    await operations.exclusively(async (cluster) => {
      if (afterIndex) store.ledger.continueAfter(afterIndex)
      await (isReopened ? reopen(world, cluster) : populate(world, cluster))
    })
    // The starting world is a given, and its making no part of a test.
    if (!isReopened) calls.clear()
  } catch (error) {
    await closeWorld(world)
    throw error
  }
  connected?.watch(operations)
  return world
}

/** A reopened `--db` file does not take the scenario until a reset, so mistakes in it are looked for on simulated plugins. */
async function rehearse(region: string, blueprint: Blueprint): Promise<void> {
  await closeWorld(await openWorld(region, { ...blueprint, wrapDriver: undefined, onCsiCall: undefined }))
}

/** Back to the starting world. Checkpoints stay. If it fails, so does everything else. */
export function resetWorld(world: World): Promise<void> {
  const { driver, faults, start } = world
  let undo: (() => void)[] = []
  const reset = (cluster: Cluster): Promise<void> => {
    if (!start) expectNoneOutOfReach(cluster.store, world.blueprint.remotes)
    undo = [faults.reset(), world.stubs.reset(), cluster.clock.save(), saveSettings(world)]
    return populate(world, cluster)
  }
  const conclude = (hasSucceeded: boolean): void =>
    hasSucceeded ? forgetRequests(world) : undo.forEach((step) => step())
  world.operations.endMoves()
  return alone(world, start ? start.storage.prepare : driver.prepareReset, reset, { afterwards: conclude })
}

function saveSettings(world: World): () => void {
  const {
    start,
    startingIndex,
    operations: { lag },
  } = world
  const quirks = readQuirks(world.quirks)
  return () => {
    setQuirks(world.quirks, quirks)
    world.operations.lag = lag
    // A start that was built by writes that are now undone holds indexes that the store has yet to reach.
    world.start = start
    world.startingIndex = startingIndex
    continueIds(world)
  }
}

/** Empties the journal, the calls, and the record from which least-privilege policies are made. */
export function forgetRequests({ journal, calls, cluster }: World): void {
  journal.clear()
  calls.clear()
  cluster.acl.asked.clear()
}

export async function closeWorld({ cluster, driver, faults, operations, watchers, lockstep }: World): Promise<void> {
  lockstep?.close()
  await driver.close()
  await faults.skipDelays(() =>
    operations.close(async () => {
      watchers.close()
      // The reads that were just woken still need the store.
      await nextTurn()
      cluster.clock.cancelAlarms()
      cluster.store.close()
    }),
  )
}
