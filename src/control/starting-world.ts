// Builds what a world starts with, and starts with again on reset: the default world, and the scenario on top of it.
import { seedAcl } from '../cluster/acl/seed.ts'
import { seedNodes, seedPlugin } from '../cluster/workloads/seed.ts'
import { resume } from '../cluster/workloads/settle.ts'
import { EMPTY_IMAGE } from '../store/images.ts'
import { changeClock } from './clock-change.ts'
import { setQuirks } from './quirk-switches.ts'
import { addAccessRules, addNodesAndPlugins, addStorage, addTokens, each, step } from './scenario/steps.ts'
import type { World } from './world.ts'

// With a seed, the starting world is dated to this moment. It is built before a test can freeze the clock, and would
// otherwise differ from run to run.
const SEEDED_START = Date.UTC(2025, 0, 1)

/** Replaces whatever the store holds. The first call builds the world, and later ones copy what it built. */
export async function populate(world: World): Promise<void> {
  const { cluster, blueprint } = world
  const { images } = cluster.store
  setStartingQuirks(world)
  if (world.startingImage) {
    images.restore(world.startingImage)
  } else {
    // An unused store keeps its indexes at 0, which a reset would raise.
    if (cluster.store.ledger.index > 0) images.restore(EMPTY_IMAGE)
    await build(world)
    world.startingImage = images.capture()
  }
  restartIds(world, 'run')
  await begin(world, async () => {
    // These count their lifetime from now, so they are no part of the image.
    if (blueprint.scenario) await addTokens(cluster, blueprint.scenario, ({ ttl }) => Boolean(ttl))
  })
}

/** For a store that was kept. Only what lives in memory comes from the scenario. */
export async function reopen(world: World): Promise<void> {
  const { cluster, blueprint } = world
  continueIds(world)
  setStartingQuirks(world)
  await begin(world, () => seedAcl(cluster, blueprint.rootToken))
}

async function build(world: World): Promise<void> {
  const { cluster } = world
  const { rootToken, nodes, seed, scenario } = world.blueprint
  restartIds(world, 'start')
  if (seed !== undefined && scenario?.clock?.set === undefined) await cluster.clock.set(SEEDED_START, true)
  else await setClock(world)

  seedAcl(cluster, rootToken)
  await seedNodes(cluster, nodes ?? (Array.isArray(scenario?.nodes) ? 0 : (scenario?.nodes ?? 1)))
  await seedPlugin(cluster)
  if (!scenario) return
  await addAccessRules(cluster, scenario)
  await addTokens(cluster, scenario, ({ ttl }) => !ttl)
  await addNodesAndPlugins(cluster, scenario)
  await addStorage(cluster, scenario)
}

/** Sets the clock going, and the faults last, so that they strike nothing here. */
async function begin(world: World, addOwnTokens: () => unknown): Promise<void> {
  const { cluster, faults } = world
  const { scenario } = world.blueprint
  await setClock(world)
  await addOwnTokens()
  await resume(cluster)
  if (scenario) await each(scenario, 'faults', scenario.faults, (fault) => faults.add(fault))
}

async function setClock({ cluster: { clock }, blueprint: { scenario } }: World): Promise<void> {
  clock.reset()
  const change = scenario?.clock
  if (change) await step(scenario, ['clock'], () => changeClock(clock, change))
}

function setStartingQuirks({ quirks, blueprint }: World): void {
  quirks.clear()
  setQuirks(quirks, blueprint.scenario?.quirks ?? {})
  for (const quirk of blueprint.quirks) quirks.add(quirk)
}

/** For a store that was filled earlier: a series that it has seen would repeat IDs that it holds. */
export function continueIds(world: World): void {
  restartIds(world, `from ${world.cluster.store.ledger.index}`)
}

function restartIds({ cluster, blueprint: { seed } }: World, series: string): void {
  if (seed !== undefined) cluster.ids.restart(`${seed} ${cluster.region} ${series}`)
}
