// Builds what a world starts with, and starts with again on reset: the default world, and the scenario on top of it.
import { seedAcl } from '../cluster/acl/seed.ts'
import { addExitRule } from '../cluster/allocations/exit-rules.ts'
import type { Cluster } from '../cluster/cluster.ts'
import { seedNodes } from '../cluster/nodes/seed.ts'
import { ensureProfile, putPlugin } from '../cluster/plugins/managed.ts'
import { workDueBy } from '../cluster/work/steps.ts'
import { EMPTY_IMAGE } from '../store/images.ts'
import { capture, restore } from './checkpoints.ts'
import { parseLag, planSettings } from './clock-change.ts'
import { putDisk } from './disks.ts'
import { LOCKSTEP_LAG } from './lockstep.ts'
import { giveStartingData } from './problems/descent.ts'
import { setQuirks } from './quirk-switches.ts'
import { addRemotePlugins } from './remote-plugins.ts'
import { addAccessRules, addTokens } from './scenario/access.ts'
import { addJobs } from './scenario/jobs.ts'
import { addNodesAndPlugins } from './scenario/nodes-and-plugins.ts'
import { blamed, each } from './scenario/steps.ts'
import { addStorage } from './scenario/storage.ts'
import { addVariables } from './scenario/variables.ts'
import { continueIds, restartIds, SEEDED_START } from './seeding.ts'
import type { World } from './world.ts'

/** Replaces whatever the store holds. The first call builds the world, and later ones copy what it built. */
export async function populate(world: World, cluster: Cluster): Promise<void> {
  const { images, ledger } = cluster.store
  setStartingQuirks(world)
  world.operations.lag = 0
  if (world.start) {
    await restore(world, world.start)
  } else {
    // An unused store keeps its indexes at 0, which a reset would raise.
    if (ledger.index > 0) {
      await world.driver.reset()
      images.restore(EMPTY_IMAGE)
    }
    await build(world, cluster)
    const start = countsFromNow(world) ? undefined : await capture(world)
    if (!start?.storage.holdsDisposables) world.start = start
  }
  world.startingIndex = ledger.index
  restartIds(world, 'run')
  // By the real time, whatever falls due in a world of the seeded date would be long overdue.
  setStartingClock(world, world.blueprint.seed !== undefined && hasTimedJobs(world) ? SEEDED_START : undefined)
  // These count their lifetime from now, so they are no part of the image.
  await addTokens(cluster, world.blueprint, ({ ttl }) => Boolean(ttl))
  await setGoing(world, cluster)
}

/** A snapshot's age and a job's timers count from the reset, where a copy of the world would have grown older. */
function countsFromNow(world: World): boolean {
  const { seed, scenario } = world.blueprint
  const hasFixedDate = seed !== undefined || scenario?.clock?.set !== undefined
  return !hasFixedDate && (hasTimedJobs(world) || (scenario?.snapshots ?? []).some(({ age }) => age !== undefined))
}

/** Such as a periodic job's launch, a task's exit or a deployment's deadline. */
function hasTimedJobs({ blueprint: { scenario }, cluster: { store } }: World): boolean {
  return (
    Boolean(scenario?.jobs?.length) && workDueBy(store, Number.MAX_VALUE, 1).some(({ kind }) => kind !== 'snapshot')
  )
}

/** For a `--db` file that already holds a world. Only what lives in memory comes from the scenario. */
export async function reopen(world: World, cluster: Cluster): Promise<void> {
  setStartingQuirks(world)
  continueIds(world)
  setStartingClock(world)
  seedAcl(cluster, world.blueprint.rootToken)
  await addNamedPlugins(world, cluster)
  await setGoing(world, cluster)
}

async function build(world: World, cluster: Cluster): Promise<void> {
  const { rootToken, nodes, seed, scenario, remotes } = world.blueprint
  restartIds(world, 'start')
  if (seed !== undefined && scenario?.clock?.set === undefined) cluster.clock.set(SEEDED_START, true)
  else setStartingClock(world)

  seedAcl(cluster, rootToken)
  const listed = scenario?.nodes ?? 1
  if (Array.isArray(listed)) seedNodes(cluster, nodes ?? 0, listed)
  else seedNodes(cluster, nodes ?? listed, [])
  if (!remotes?.plugins.some(({ id }) => id === 'sim')) await putPlugin(cluster, 'sim', {})
  await cluster.backgroundWork()
  if (scenario) await addNodesAndPlugins(cluster, scenario, world.blueprint.plugins)
  await addNamedPlugins(world, cluster)
  if (!scenario) return
  await addAccessRules(cluster, scenario)
  await addTokens(cluster, world.blueprint, ({ ttl }) => !ttl)
  await addVariables(cluster, scenario)
  await each(cluster, scenario, 'exits', scenario.exits, (rule) => addExitRule(cluster, rule))
  await addJobs(cluster, scenario, 'plugins')
  await each(cluster, scenario, 'disks', scenario.disks, async ({ plugin = 'sim', id, ...disk }) => {
    await putDisk(world, plugin, id, disk)
    giveStartingData(cluster.store, plugin, id)
  })
  await addStorage(world, cluster, scenario)
  await addJobs(cluster, scenario, 'others')
}

/** Adds the plugins that the options name, and the real drivers, to a reopened `--db` file too. */
async function addNamedPlugins({ blueprint: { plugins = {}, remotes } }: World, cluster: Cluster): Promise<void> {
  for (const [id, profile] of Object.entries(plugins)) {
    await ensureProfile(cluster, id, profile)
    await cluster.backgroundWork()
  }
  await addRemotePlugins(cluster, remotes)
}

/** The lag and the faults come last, so that they hold up nothing here. */
async function setGoing({ operations, faults, stubs, lockstep, blueprint }: World, cluster: Cluster): Promise<void> {
  const { lag, scenario } = blueprint
  const usualLag = lockstep ? parseLag(LOCKSTEP_LAG) : 0
  operations.lag = lag === undefined ? (scenario?.clock?.lag ?? usualLag) : parseLag(lag)
  lockstep?.reset()
  await operations.recover(cluster)
  if (!scenario) return
  await each(cluster, scenario, 'stubs', scenario.stubs, (stub) => stubs.add(stub))
  await each(cluster, scenario, 'faults', scenario.faults, (fault) => faults.add(fault))
}

function setStartingClock(world: World, from?: number): void {
  const { scenario } = world.blueprint
  const { clock } = world.cluster
  clock.reset(from)
  if (!scenario?.clock && !world.lockstep) return
  try {
    const { to, frozen } = planSettings(world, { ...scenario?.clock, ...(world.lockstep && { frozen: true }) })
    clock.set(to, frozen)
  } catch (error) {
    throw scenario ? blamed(scenario, ['clock'], error) : error
  }
}

function setStartingQuirks({ quirks, blueprint }: World): void {
  quirks.clear()
  setQuirks(quirks, { ...blueprint.scenario?.quirks, ...blueprint.quirks })
}
