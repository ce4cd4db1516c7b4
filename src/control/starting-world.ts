// Builds what a world starts with, and starts with again on reset: the default world, and the scenario on top of it.
import { seedAcl } from '../cluster/acl/seed.ts'
import { seedNodes, seedPlugin } from '../cluster/workloads/seed.ts'
import { resume } from '../cluster/workloads/settle.ts'
import { changeClock } from './clock-change.ts'
import { setQuirks } from './quirk-switches.ts'
import { addAccessRules, addNodesAndPlugins, addStorage, addTokens, each, step } from './scenario/steps.ts'
import type { World } from './world.ts'

// With a seed, the starting world is dated to this moment. It is built before a test can freeze the clock, and would
// otherwise differ from run to run.
const SEEDED_START = Date.UTC(2025, 0, 1)

/** For an empty store. */
export async function populate(world: World): Promise<void> {
  const { cluster, idSeed } = world
  const { rootToken, nodes, seed, scenario } = world.blueprint
  const isBackdated = seed !== undefined && scenario?.clock?.set === undefined
  cluster.ids.restart(idSeed)
  if (isBackdated) await cluster.clock.set(SEEDED_START, true)
  else await setClock(world)
  setStartingQuirks(world)

  seedAcl(cluster, rootToken)
  await seedNodes(cluster, nodes ?? (Array.isArray(scenario?.nodes) ? 0 : (scenario?.nodes ?? 1)))
  await seedPlugin(cluster)
  if (scenario) {
    await addAccessRules(cluster, scenario)
    await addTokens(cluster, scenario, ({ ttl }) => !ttl)
    await addNodesAndPlugins(cluster, scenario)
    await addStorage(cluster, scenario)
  }

  if (isBackdated) {
    await cluster.clock.catchUp()
    await setClock(world)
  }
  if (scenario) await addTokens(cluster, scenario, ({ ttl }) => Boolean(ttl))
  await addFaults(world)
  if (seed === undefined) cluster.ids.restart()
}

/** For a store that was kept. Only what lives in memory comes from the scenario. */
export async function reopen(world: World): Promise<void> {
  const { cluster, blueprint, idSeed } = world
  // From its beginning, the series would repeat IDs that the store already holds.
  if (blueprint.seed !== undefined) cluster.ids.restart(`${idSeed}:${cluster.store.ledger.index}`)
  await setClock(world)
  setStartingQuirks(world)
  seedAcl(cluster, blueprint.rootToken)
  await resume(cluster)
  await addFaults(world)
}

async function setClock({ cluster, blueprint: { scenario } }: World): Promise<void> {
  const change = scenario?.clock
  if (change) await step(scenario, ['clock'], () => changeClock(cluster.clock, change))
}

function setStartingQuirks({ quirks, blueprint }: World): void {
  quirks.clear()
  setQuirks(quirks, blueprint.scenario?.quirks ?? {})
  for (const quirk of blueprint.quirks) quirks.add(quirk)
}

async function addFaults({ faults, blueprint: { scenario } }: World): Promise<void> {
  if (scenario) await each(scenario, 'faults', scenario.faults, (fault) => faults.add(fault))
}
