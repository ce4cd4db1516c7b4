// Applies the files of one cluster to a world, each after what it depends on, and reports what does not come up.
import { putNamespace } from '../cluster/acl/namespaces.ts'
import type { Cluster } from '../cluster/cluster.ts'
import { checkJobLimits } from '../cluster/jobs/limits.ts'
import { homeOf } from '../cluster/jobs/home.ts'
import { registerJob, stopJob } from '../cluster/jobs/jobs.ts'
import { findNode, putNode } from '../cluster/nodes/nodes.ts'
import { putNodePool } from '../cluster/nodes/pools.ts'
import { putPlugin } from '../cluster/plugins/managed.ts'
import { isParameterized, isTemplate } from '../domain/jobs/children.ts'
import { isLongRunning, type Job, type Task } from '../domain/jobs/job.ts'
import { csiVolumes, pluginIdsOf } from '../domain/jobs/plugins.ts'
import { jobProblems } from '../domain/jobs/validate/job.ts'
import { impliedPool } from '../domain/nodes/pool.ts'
import { PROFILES, type ProfileName } from '../domain/plugins/profiles/index.ts'
import { Refusal } from '../domain/refusal.ts'
import { groupBy, memoised } from '../lang/collections.ts'
import { InputError } from '../lang/input-error.ts'
import { shellWord } from '../lang/shell.ts'
import type { Problem } from '../world/problems/shape.ts'
import type { World } from '../world/world.ts'
import { keysAskedFor, type Contents } from './clusters.ts'
import { mistakesOf, OF_ENTERPRISE, refusalIn, sentence, type Mistake } from './files/mistakes.ts'
import { hasPlaceholder } from './files/placeholders.ts'
import type { DeclaredJob, DeclaredVolume, Repository, Unusable } from './files/repository.ts'
import { placeInJob, placeOfKey } from './files/source.ts'
import type { Gaps } from './missing.ts'
import { chosenValues, nameFor, specOf, type InferredNode } from './nodes/fleet.ts'
import { inferNodes, type Inference } from './nodes/infer.ts'
import { hasRole, pluginMeant, profileOfPlugin, tasksOfPlugin } from './plugins.ts'
import { explained, forFiles, misfitProblem, troublesOf, zoneProblems } from './troubles.ts'
import type { FileProblem, NewProblem, Verdict } from './verdict.ts'
import { applyHostVolume, applyVolume } from './volumes.ts'

/** What the clusters of one check share. */
export interface Inquiry {
  repository: Repository
  verdict: Verdict
  gaps: Gaps
  unusableRunnerOf(plugin: string): Unusable | undefined
  /** Whether the user has described the cluster, so that nothing is inferred. */
  isClusterGiven: boolean
  /** Whether the user has at least said what nodes it has. */
  areNodesGiven: boolean
}

/** A plugin, once its jobs have run. With a `problem`, what uses it is held up; without `runs`, nothing can use it. */
interface PluginState {
  runs: boolean
  problem?: FileProblem
}

export class Trial {
  readonly #world: World
  readonly #contents: Contents
  readonly #inquiry: Inquiry
  readonly #verdict: Verdict
  /** The profile of each plugin that a job runs, which the driver reads as it starts one. */
  readonly #profiles: Map<string, ProfileName | undefined>
  readonly #givenPlugins: string[]
  readonly #runners: Map<string, { declared: DeclaredJob }[]>
  readonly #plugins = new Map<string, PluginState>()
  readonly #begun = new Set<DeclaredJob | DeclaredVolume>()
  readonly #problemsOf = new Map<DeclaredJob, FileProblem>()
  readonly #nodeIds = new Map<InferredNode, string>()
  #inference: Inference | undefined

  constructor(world: World, profiles: Map<string, ProfileName | undefined>, contents: Contents, inquiry: Inquiry) {
    this.#world = world
    this.#profiles = profiles
    this.#contents = contents
    this.#inquiry = inquiry
    this.#verdict = inquiry.verdict
    this.#givenPlugins = world.cluster.store.plugins.list().map(({ id }) => id)
    this.#runners = groupBy(
      contents.jobs.flatMap((declared) => [...new Set(pluginIdsOf(declared.job))].map((id) => ({ id, declared }))),
      ({ id }) => id,
    )
  }

  /** Batch jobs come first, as migrations do, but a periodic one is launched while the services run. */
  async run(): Promise<void> {
    const { jobs, volumes, hostVolumes } = this.#contents
    await this.#addNamespacesAndPools()
    if (!this.#inquiry.areNodesGiven) await this.#addNodes()
    for (const volume of hostVolumes) await this.#addHostVolume(volume)
    for (const plugin of this.#runners.keys()) await this.#startPlugin(plugin)
    for (const volume of volumes.values()) await this.#addVolume(volume)
    const turnOf = ({ job }: DeclaredJob): number => {
      if (isLongRunning(job)) return job.Type === 'system' ? 1 : 2
      return job.Periodic?.Enabled && !isParameterized(job) ? 3 : 0
    }
    for (const declared of jobs.toSorted((a, b) => turnOf(a) - turnOf(b))) await this.#runJob(declared)
  }

  /** Does the work and all that follows from it. A refusal is given back. */
  async #act(work: (cluster: Cluster) => unknown): Promise<Refusal | undefined> {
    const { operations } = this.#world
    try {
      await operations.run({ isControl: true }, work)
      return undefined
    } catch (error) {
      if (error instanceof InputError) return new Refusal(400, error.message, 'Make it smaller.')
      if (error instanceof Refusal) return error
      throw error
    }
  }

  async #settle(): Promise<void> {
    const { operations } = this.#world
    if (operations.nextDueTime !== undefined) await operations.moveClock(() => ({ to: 'settled', frozen: true }))
  }

  /** A deadline would stop what waits, and hide what it waited for. So time passes only for a job that has come up. */
  async #troublesOf(job: Job): Promise<Problem[]> {
    const atOnce = troublesOf(this.#world.cluster, job)
    if (atOnce.length > 0) return atOnce
    await this.#settle()
    return troublesOf(this.#world.cluster, job)
  }

  async #addNamespacesAndPools(): Promise<void> {
    const { namespaces, pools } = this.#inquiry.repository
    const { jobs, volumes, hostVolumes } = this.#contents
    const { store } = this.#world.cluster
    const used = new Set([
      ...jobs.map(({ job }) => job.Namespace),
      ...[...volumes.values(), ...hostVolumes].map(({ entry }) => entry.namespace),
    ])
    const specs = groupBy(namespaces, ({ name }) => name)
    for (const name of used) {
      // Of several specs for one namespace, it is not known which holds where.
      const [spec, rival] = specs.get(name) ?? []
      if (!spec && (store.namespaces.has(name) || this.#inquiry.isClusterGiven)) continue
      const refusal = await this.#act((cluster) => putNamespace(cluster, spec && !rival ? spec : { name }))
      if (!spec && !refusal) this.#verdict.assume('The namespaces exist', name)
    }
    const inferred = this.#inquiry.areNodesGiven ? [] : jobs.map(({ job }) => job.NodePool)
    for (const name of new Set([...pools, ...inferred])) {
      if (!store.nodePools.get(name)) await this.#act((cluster) => putNodePool(cluster, impliedPool(name)))
    }
  }

  async #addNodes(): Promise<void> {
    const { gaps, unusableRunnerOf } = this.#inquiry
    const isEverywhere = (plugin: string): boolean => this.#givenPlugins.includes(plugin) || !!unusableRunnerOf(plugin)
    const isSlip = memoised((namespace: string) =>
      memoised((name: string) => !!gaps.specMeant('host', namespace, name)),
    )
    const knowns = { isEverywhere, isSlip: (namespace: string, name: string) => isSlip(namespace)(name) }
    const inference = (this.#inference = inferNodes(this.#contents, knowns, this.#verdict))
    const specs = inference.nodes.map((node) => ({ node, ...specOf(node, inference.drivers) }))
    const taken = new Set(specs.map(({ name }) => name))
    const isFree = (name: string): boolean => !taken.has(name) && !findNode(this.#world.cluster.store, name)
    for (const { node, name: wanted, ...spec } of specs) {
      const name = wanted ?? nameFor(node, isFree)
      const refusal = await this.#act((cluster) => this.#nodeIds.set(node, putNode(cluster, name, spec).id))
      if (refusal) throw new InputError(`cannot infer the nodes: ${refusal.message}. List them in a --scenario`)
      const traits = [...chosenValues(node)].map(([target, value]) =>
        value === undefined ? `no ${target}` : `${target} = ${value}`,
      )
      const where = spec.datacenter ? [] : ['${node.datacenter} = dc1']
      this.#verdict.assume(`A node with room for its jobs has ${[...where, ...traits].join(', ')}`)
    }
  }

  async #addHostVolume(volume: DeclaredVolume): Promise<void> {
    const { store } = this.#world.cluster
    const { node = '', name = '' } = volume.entry
    const homes = [...(this.#inference?.homes.get(volume) ?? [])].flatMap((home) => this.#nodeIds.get(home) ?? [])
    if (homes.length > 1)
      this.#verdict.assume('These are applied once for each node that needs them', volume.source.file)
    for (const nodeId of homes.length > 0 ? homes : [findNode(store, node)?.id ?? node]) {
      const isThere = (id: string): boolean => store.hostVolumes.named(id, name) !== undefined
      if (nodeId ? isThere(nodeId) : this.#world.blueprint.scenario?.volumes?.some((each) => each.name === name))
        continue
      const refusal = await this.#act((cluster) => applyHostVolume(cluster, volume, nodeId))
      if (refusal) return this.#refuse(volume, refusal)
    }
  }

  /** Runs its jobs. Where those fail or cannot be tried, one of the emulator's stands in, so that the check goes on. */
  async #startPlugin(id: string): Promise<PluginState> {
    const known = this.#plugins.get(id)
    if (known) return known
    const state: PluginState = { runs: true }
    this.#plugins.set(id, state)
    const runners = this.#runners.get(id)?.map(({ declared }) => declared) ?? []
    const tasks = runners.flatMap(({ job }) => tasksOfPlugin(job, id))
    const isGiven = this.#givenPlugins.includes(id)
    const { plugins, scenario } = this.#world.blueprint
    const profile = isGiven
      ? (plugins?.[id] ?? scenario?.plugins?.find((each) => each.id === id)?.profile)
      : profileOfPlugin(tasks)
    this.#profiles.set(id, profile)
    if (!isGiven)
      this.#verdict.assume(
        profile
          ? `The profile ${profile} fits the plugins`
          : 'No profile is known for these plugins, so they take any volume',
        id,
      )
    for (const declared of runners) await this.#runJob(declared)
    if (isGiven) return state

    const unusable = this.#inquiry.unusableRunnerOf(id)
    const isWhole = hasRole(tasks, 'node') && hasRole(tasks, 'controller')
    state.problem =
      runners.map((declared) => this.#problemsOf.get(declared)).find(Boolean) ??
      (isWhole ? undefined : unusable?.problem)
    if (!state.problem && !unusable) {
      if (runners.length > 0) return state
      state.runs =
        !this.#inquiry.isClusterGiven &&
        !pluginMeant(
          id,
          this.#inquiry.repository,
          this.#givenPlugins.filter((each) => each !== 'sim'),
        )
      if (!state.runs) return state
    }
    if (!state.problem && !isWhole)
      this.#verdict.assume('These plugins run on every node, by jobs that were not tried', id)
    await this.#act((cluster) => putPlugin(cluster, id, { profile }))
    return state
  }

  async #addVolume(volume: DeclaredVolume): Promise<void> {
    if (this.#begun.size === this.#begun.add(volume).size) return
    const { store } = this.#world.cluster
    const { source, entry } = volume
    const { plugin = '', namespace, id = '' } = entry
    if (store.volumes.get(namespace, id)) return this.#verdict.assume("The scenario's volume stands for", source.file)
    const about = { kind: 'refused volume', volume: id, namespace, plugin } as const
    const { runs } = await this.#startPlugin(plugin)
    if (!runs && entry.isCopy) await this.#act((cluster) => putPlugin(cluster, plugin, {}))
    else if (!runs) {
      const meant = pluginMeant(plugin, this.#inquiry.repository, this.#givenPlugins)
      const remedy = `${meant ? `Did you mean "${meant}"? Otherwise add` : 'Add'} the plugin's jobs, or say that it runs with --plugin ${shellWord(`${plugin}=sim`)}.`
      const reason = `no CSI plugin named: ${plugin} could be found. No job has a csi_plugin block with that id.`
      const problem = this.#verdict.problem({
        ...about,
        id: `plugin ${plugin}`,
        ...placeOfKey(source, 'plugin_id'),
        reason,
        remedy,
      })
      return this.#inquiry.gaps.noteRefusal(volume, problem)
    }
    const storage = {
      world: this.#world,
      profile: PROFILES[this.#profiles.get(plugin) ?? 'sim'],
      knowsTopologies: this.#inquiry.isClusterGiven,
    }
    const refusal = await this.#act((cluster) => applyVolume(cluster, volume, storage, this.#verdict))
    if (!refusal) return
    if (!/has no controller/.test(refusal.message)) return this.#refuse(volume, refusal)
    const problem = this.#verdict.problem({
      ...about,
      id: `controller ${plugin}`,
      ...placeOfKey(source, 'plugin_id'),
      reason: `The plugin "${plugin}" has no controller, so it cannot create "${id}".`,
      remedy: `Add a job with a csi_plugin of that id and the type "controller". If the disk exists, give the spec its external_id.`,
    })
    this.#inquiry.gaps.noteRefusal(volume, problem)
  }

  #refuse(volume: DeclaredVolume, refusal: Refusal): void {
    const { source, entry } = volume
    const { externalId = '', node = '', parameters = {}, context = {} } = entry
    if (
      entry.isCopy ||
      [externalId, node, ...Object.values(parameters), ...Object.values(context)].some(hasPlaceholder)
    ) {
      this.#verdict.skip(`${source.file} lacks some values, without which "${entry.id || entry.name}" is refused.`)
      return this.#inquiry.gaps.noteRefusal(volume)
    }
    const mistake = refusalIn(source, refusal, [entry.id ?? '', entry.name ?? '', entry.plugin ?? ''])
    const about = { volume: entry.id || entry.name, namespace: entry.namespace, plugin: entry.plugin }
    const problem = this.#verdict.problem({
      kind: 'refused volume',
      ...about,
      ...mistake,
      remedy: forFiles(mistake.remedy),
    })
    this.#inquiry.gaps.noteRefusal(volume, problem)
  }

  async #runJob(declared: DeclaredJob): Promise<void> {
    if (this.#begun.size === this.#begun.add(declared).size) return
    const { gaps, areNodesGiven, isClusterGiven } = this.#inquiry
    const { cluster } = this.#world
    const { source, variant, job: written } = declared
    const outcome = { id: written.ID, namespace: written.Namespace, file: source.file, variant }
    const report = (found: NewProblem): void => void this.#problemsOf.set(declared, this.#verdict.problem(found))
    const volumes = keysAskedFor(written, csiVolumes).flatMap((key) => this.#contents.volumes.get(key) ?? [])
    for (const volume of volumes) await this.#addVolume(volume)

    const about = { kind: 'invalid job', job: written.ID, namespace: written.Namespace } as const
    const mistakes = this.#homeMistakes(declared)
    for (const mistake of mistakes) report({ ...about, ...mistake })
    const lenient = this.#inference ? this.#inference.jobs.get(declared) : written
    if (mistakes.length > 0 || !lenient) return this.#verdict.job(outcome)

    // A child is the parent without what makes it one.
    const job = { ...lenient, Periodic: null, ParameterizedJob: null, Multiregion: null }
    const refusal = await this.#submit(job)
    if (refusal) {
      report({
        ...about,
        ...placeInJob(source, [], refusal.hint),
        reason: sentence(refusal.message),
        remedy: refusal.hint,
      })
      return this.#verdict.job(outcome)
    }
    const misfits = this.#inference?.misfits.get(declared) ?? []
    const zones = isClusterGiven ? [] : zoneProblems(declared, this.#contents)
    for (const problem of [...misfits.map((misfit) => misfitProblem(misfit, declared)), ...zones]) report(problem)
    const lacking = gaps.volumesOf(cluster.store, declared, {
      areNodesInferred: !areNodesGiven,
      isMisfit: misfits.length > 0,
    })
    gaps.variablesOf(cluster.store, declared, isClusterGiven)

    const setting = { cluster, contents: this.#contents, areNodesInferred: !areNodesGiven }
    const troubles = await this.#troublesOf(job)
    const isNew = ({ group, volume = '' }: Problem): boolean =>
      !lacking.has(volume) && !misfits.some((misfit) => misfit.group === group)
    const problems = troubles.filter(isNew).flatMap((trouble) => explained(trouble, declared, setting) ?? [])
    const causes = volumes.flatMap(({ entry }) => this.#plugins.get(entry.plugin ?? '')?.problem ?? [])
    for (const cause of causes) this.#verdict.holdUp(cause, written)
    const status = causes.length + zones.length > 0 ? 'pending' : cluster.store.jobs.get(job.Namespace, job.ID)?.Status
    this.#verdict.job({ ...outcome, status: isTemplate(written) ? 'running' : status })

    if (troubles.length === 0 && hasCanariesWithVolumes(job)) {
      await this.#submit(updated(job))
      const canaries = troublesOf(cluster, job).filter(({ field }) => field === 'canary')
      problems.push(...canaries.flatMap((trouble) => explained(trouble, declared, setting) ?? []))
    }
    problems.forEach(report)
    // A batch job ends, and one that waits would be looked into again for each job after it.
    const isOver = !isLongRunning(job) || (troubles.length > 0 && problems.length + misfits.length + lacking.size > 0)
    if (!isOver || pluginIdsOf(job).length > 0) return
    await this.#act((acting) => stopJob(acting, job.Namespace, job.ID, { purge: true }))
    await this.#settle()
  }

  #submit(job: Job): Promise<Refusal | undefined> {
    return this.#act((cluster) => {
      checkJobLimits(cluster.store, job)
      registerJob(cluster, job)
    })
  }

  /** The rest of the job was validated as it was read. */
  #homeMistakes({ job, source }: DeclaredJob): Mistake[] {
    const home = homeOf(this.#world.cluster.store, job)
    if (home.pool && home.namespace && !home.namespace.capabilities) return []
    const problems = jobProblems(job, home).filter(({ text }) => !OF_ENTERPRISE.test(text))
    return mistakesOf(source, problems).map((mistake) => ({ ...mistake, remedy: forFiles(mistake.remedy) }))
  }
}

function hasCanariesWithVolumes({ TaskGroups }: Job): boolean {
  return TaskGroups.some((group) => group.Update?.Canary && csiVolumes(group).length > 0)
}

/** A version whose allocations have to be replaced. */
function updated(job: Job): Job {
  const changed = (task: Task): Task => ({ ...task, Env: { ...task.Env, NEXT_VERSION: 'true' } })
  return { ...job, TaskGroups: job.TaskGroups.map((group) => ({ ...group, Tasks: group.Tasks.map(changed) })) }
}
