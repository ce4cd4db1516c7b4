// Builds what a world starts with, and starts with again on reset: the default world, and the scenario on top of it.
import { seedAcl } from '../cluster/acl/seed.ts'
import { seedNodes, seedPlugin } from '../cluster/nodes/seed.ts'
import { resume } from '../cluster/settle.ts'
import { EMPTY_IMAGE } from '../store/images.ts'
import { changeClock } from './clock-change.ts'
import { setQuirks } from './quirk-switches.ts'
import { addAccessRules, addTokens } from './scenario/access.ts'
import { addNodesAndPlugins } from './scenario/nodes-and-plugins.ts'
import { each, step } from './scenario/steps.ts'
import { addStorage } from './scenario/storage.ts'
import { continueIds, restartIds, SEEDED_START } from './seeding.ts'
import type { World } from './world.ts'

/** Replaces whatever the store holds. The first call builds the world, and later ones copy what it built. */
export async function populate(world: World): Promise<void> {
  const { images, ledger } = world.cluster.store
  setStartingQuirks(world)
  if (world.startingImage) {
    images.restore(world.startingImage)
  } else {
    // An unused store keeps its indexes at 0, which a reset would raise.
    if (ledger.index > 0) images.restore(EMPTY_IMAGE)
    await build(world)
    world.startingImage = images.capture()
  }
  world.startingIndex = ledger.index
  restartIds(world, 'run')
  await setStartingClock(world)
  // These count their lifetime from now, so they are no part of the image.
  await addTokens(world, ({ ttl }) => Boolean(ttl))
  await setGoing(world)
}

/** For a store that was kept. Only what lives in memory comes from the scenario. */
export async function reopen(world: World): Promise<void> {
  setStartingQuirks(world)
  continueIds(world)
  await setStartingClock(world)
  seedAcl(world.cluster, world.blueprint.rootToken)
  await setGoing(world)
}

async function build(world: World): Promise<void> {
  const { cluster } = world
  const { rootToken, nodes, seed, scenario } = world.blueprint
  restartIds(world, 'start')
  if (seed !== undefined && scenario?.clock?.set === undefined) await cluster.clock.set(SEEDED_START, true)
  else await setStartingClock(world)

  seedAcl(cluster, rootToken)
  await seedNodes(cluster, nodes ?? (Array.isArray(scenario?.nodes) ? 0 : (scenario?.nodes ?? 1)))
  await seedPlugin(cluster)
  if (!scenario) return
  await addNodesAndPlugins(cluster, scenario)
  await addAccessRules(cluster, scenario)
  await addTokens(world, ({ ttl }) => !ttl)
  await addStorage(cluster, scenario)
}

/** The faults come last, so that they strike nothing here. */
async function setGoing({ cluster, faults, blueprint: { scenario } }: World): Promise<void> {
  await resume(cluster)
  if (scenario) await each(scenario, 'faults', scenario.faults, (fault) => faults.add(fault))
}

async function setStartingClock(world: World): Promise<void> {
  const { scenario } = world.blueprint
  const change = scenario?.clock
  world.cluster.clock.reset()
  if (change) await step(scenario, ['clock'], () => changeClock(world, change))
}

function setStartingQuirks({ quirks, blueprint }: World): void {
  quirks.clear()
  setQuirks(quirks, { ...blueprint.scenario?.quirks, ...blueprint.quirks })
}
