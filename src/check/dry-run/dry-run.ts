// Applies the files of one cluster to a world of its own, each after what it depends on.
import { isParameterized } from '../../domain/jobs/children.ts'
import { isLongRunning } from '../../domain/jobs/job.ts'
import { pluginIdsOf } from '../../domain/jobs/plugins.ts'
import { HOME_REGION } from '../../domain/region.ts'
import type { Driver } from '../../driver/driver.ts'
import { groupBy } from '../../lang/collections.ts'
import { closeWorld, openWorld } from '../../world/life-cycle.ts'
import type { Scenario } from '../../world/scenario/load.ts'
import type { Blueprint } from '../../world/world.ts'
import { volumesOfJob, type ClusterFiles } from '../clusters.ts'
import type { DeclaredJob, DeclaredVolume } from '../files/repository.ts'
import type { FileProblem } from '../verdict.ts'
import type { CheckContext, DryRun, PluginState } from './context.ts'
import { runJob } from './jobs.ts'
import { addInferredNodes, addNamespacesAndPools } from './nodes.ts'
import { chooseProfile, ensurePlugin } from './plugins.ts'
import { addHostVolume, addVolume } from './volumes.ts'

type WorldOptions = Pick<Blueprint, 'nodes' | 'plugins' | 'quirks' | 'seed'> & { scenario: Scenario }

export async function dryRun(
  files: ClusterFiles,
  context: CheckContext,
  { scenario, ...options }: WorldOptions,
): Promise<void> {
  const plugins = new Map<string, PluginState>()
  const failures: unknown[] = []
  const wrapDriver = (driver: Driver): Driver => ({
    ...driver,
    launch: (endpoint, given) =>
      driver.launch(endpoint, {
        ...given,
        profile: given.profile ?? plugins.get(endpoint.plugin)?.profile,
        // There are as many inferred nodes as the volumes need, so none is ever full.
        ...(!context.areNodesGiven && { maxVolumes: 0 }),
      }),
  })
  const world = await openWorld(HOME_REGION, {
    ...options,
    acl: false,
    rootToken: undefined,
    lag: '0s',
    lockstep: false,
    detectProfiles: false,
    methodsServedAt: () => [],
    scenario: { ...scenario, stubs: undefined, clock: { ...scenario.clock, frozen: true } },
    wrapDriver,
    onError: (error) => failures.push(error),
  })
  try {
    const givenPlugins = world.cluster.store.plugins.list().map(({ id }) => id)
    await applyInOrder({ ...context, world, files, givenPlugins, plugins, nodeIds: new Map() })
  } finally {
    await closeWorld(world)
  }
  if (failures.length > 0) throw failures[0]
}

/** A job needs its volumes, those their plugins, and those their jobs, which may have volumes too. */
async function applyInOrder(run: DryRun): Promise<void> {
  const { jobs, volumes, hostVolumes } = run.files
  const pluginJobs = groupBy(
    jobs.flatMap((declared) => [...new Set(pluginIdsOf(declared.job))].map((id) => ({ id, declared }))),
    ({ id }) => id,
  )
  const begun = new Set<DeclaredJob | DeclaredVolume>()
  const problems = new Map<DeclaredJob, FileProblem | undefined>()

  async function applyPlugin(id: string): Promise<void> {
    if (run.plugins.has(id)) return
    const own = pluginJobs.get(id)?.map(({ declared }) => declared) ?? []
    const profile = chooseProfile(run, id, own)
    run.plugins.set(id, { profile, runs: true })
    for (const declared of own) await applyJob(declared)
    const problem = own.map((declared) => problems.get(declared)).find(Boolean)
    run.plugins.set(id, await ensurePlugin(run, id, own, { profile, problem }))
  }

  async function applyVolume(volume: DeclaredVolume): Promise<void> {
    if (begun.has(volume)) return
    begun.add(volume)
    const { namespace, id = '', plugin = '' } = volume.entry
    if (run.world.cluster.store.volumes.get(namespace, id))
      return run.verdict.assume("The scenario's volume stands for", volume.source.file)
    await applyPlugin(plugin)
    await addVolume(run, volume)
  }

  async function applyJob(declared: DeclaredJob): Promise<void> {
    if (begun.has(declared)) return
    begun.add(declared)
    for (const volume of volumesOfJob(declared.job, run.files)) await applyVolume(volume)
    problems.set(declared, await runJob(run, declared))
  }

  await addNamespacesAndPools(run)
  if (!run.areNodesGiven) await addInferredNodes(run)
  for (const volume of hostVolumes) await addHostVolume(run, volume)
  for (const id of pluginJobs.keys()) await applyPlugin(id)
  for (const volume of volumes.values()) await applyVolume(volume)
  for (const declared of jobs.toSorted((a, b) => turnOf(a) - turnOf(b))) await applyJob(declared)
  if (run.files.isFirst) run.missingVolumes.reportForRefusedJobs(run.world.cluster.store)
}

/** Batch jobs come first, as migrations do, but a periodic one is launched while the services run. */
function turnOf({ job }: DeclaredJob): number {
  if (isLongRunning(job)) return job.Type === 'system' ? 1 : 2
  return job.Periodic?.Enabled && !isParameterized(job) ? 3 : 0
}
