// Works out nodes on which a cluster's jobs could run: each group needs one that also suits its plugins and host volumes.
import { volumeIdOf } from '../../domain/claims/claim.ts'
import { hostVolumesOf } from '../../domain/host-volumes/requests.ts'
import { constraintText } from '../../domain/jobs/blocks/placement.ts'
import type { Constraint, Job, TaskGroup } from '../../domain/jobs/job.ts'
import { csiVolumes, pluginIdsOf, pluginTasks } from '../../domain/jobs/plugins.ts'
import { volumeKey } from '../../domain/volumes/volume.ts'
import { groupBy, memoised } from '../../lang/collections.ts'
import { nearest } from '../../lang/suggest.ts'
import { keyOfHostVolume, type ClusterFiles } from '../clusters.ts'
import { withConstraints } from '../files/job.ts'
import type { DeclaredJob, DeclaredVolume } from '../files/repository.ts'
import type { Verdict } from '../verdict.ts'
import { conflictAmong, NodeSet, type Conflict, type InferredNode } from './node-set.ts'
import {
  combineProviders,
  providerOfHostVolume,
  requirementsWith,
  type Contradiction,
  type Provider,
} from './providers.ts'
import { relaxed } from './relax.ts'
import { DATACENTER, requirementOf, requirementsOf, type Requirement } from './requirements.ts'

/** A group that no node could take. */
export interface Unplaceable extends Contradiction {
  group: string
}

export interface Inference {
  nodes: InferredNode[]
  drivers: Set<string>
  /** The jobs as they are tried. One that cannot be judged is not among them. */
  jobs: Map<DeclaredJob, Job>
  unplaceable: Map<DeclaredJob, Unplaceable[]>
  /** The nodes on which each host volume is made. */
  hostVolumeNodes: Map<DeclaredVolume, Set<InferredNode>>
}

export interface InferenceOptions {
  /** Whether the plugin runs on every node, whatever the jobs here say. */
  runsEverywhere(plugin: string): boolean
  /** For a host volume that has no spec. One that is more likely a typo is no static one. */
  mayBeStatic(namespace: string, name: string): boolean
}

/** A name that is near one of these is a typo, and no driver of its own. */
export const COMMON_DRIVERS = ['docker', 'podman', 'raw_exec']
const MOST_PER_ALLOC_INDEXES = 4096

export function inferNodes(files: ClusterFiles, options: InferenceOptions, verdict: Verdict): Inference {
  const nodeSet = new NodeSet()
  const inference: Inference = {
    nodes: nodeSet.nodes,
    drivers: new Set(),
    jobs: new Map(),
    unplaceable: new Map(),
    hostVolumeNodes: new Map(),
  }
  const requirementsByText = new Map<string, Requirement>()
  const cachedRequirement = (constraint: Constraint): Requirement => {
    const text = constraintText(constraint)
    const requirement = requirementsByText.get(text) ?? requirementOf(constraint)
    requirementsByText.set(text, requirement)
    return requirement
  }
  const hostProviders = groupBy(files.hostVolumes.map(providerOfHostVolume), ({ volume }) => keyOfHostVolume(volume))
  const pluginProviders = memoised((_plugin: string): Provider[] => [])

  function findNode(own: Requirement[], providers: Provider[]): InferredNode | Conflict {
    const node = nodeSet.place(requirementsWith(own, providers))
    if ('isCertain' in node) return node
    for (const { volume } of providers) {
      if (volume) inference.hostVolumeNodes.set(volume, (inference.hostVolumeNodes.get(volume) ?? new Set()).add(node))
    }
    return node
  }

  function placeAllocation(job: Job, group: TaskGroup, index: number): Unplaceable | Conflict | undefined {
    const own = requirementsOf(job, group, cachedRequirement)
    const keyOf = (id: string): string => volumeKey({ namespace: job.Namespace, id })
    const names = hostVolumesOf(group).map((request) => volumeIdOf(request, index))
    const plugins = csiVolumes(group).flatMap(
      (request) => files.volumes.get(keyOf(volumeIdOf(request, index)))?.entry.plugin ?? [],
    )
    const combinations = combineProviders(own, [
      ...[...new Set(plugins)].map((plugin) => ({
        plugin,
        providers: options.runsEverywhere(plugin) ? [] : pluginProviders(plugin),
      })),
      ...names.map((volume) => ({ volume, providers: hostProviders.get(keyOf(volume)) ?? [] })),
    ])
    if ('isCertain' in combinations) return combinations
    if ('own' in combinations) return { group: group.Name, ...combinations }

    // A group that keeps to one host volume for each allocation needs the node of each spec.
    const hasSpecs = names.some((name) => hostProviders.has(keyOf(name)))
    const outcomes = combinations.slice(0, hasSpecs ? undefined : 1).map((providers) => findNode(own, providers))
    const nodes = outcomes.filter((outcome) => 'variables' in outcome)
    for (const name of names.filter(
      (each) => !hostProviders.has(keyOf(each)) && options.mayBeStatic(job.Namespace, each),
    )) {
      for (const { staticVolumes } of nodes) staticVolumes.add(name)
      verdict.assume('The nodes have the static host volumes', name)
    }
    return nodes.length > 0 ? undefined : outcomes.find((outcome) => 'isCertain' in outcome)
  }

  /** What is neither met nor sure to fail is taken to be met, and the job is placed again without it. */
  function placeJob(declared: DeclaredJob, job: Job): void {
    const failures = job.TaskGroups.flatMap((group) => {
      const isPerAlloc = Object.values(group.Volumes ?? {}).some(({ PerAlloc }) => PerAlloc)
      const length = Math.min(group.Count, isPerAlloc ? MOST_PER_ALLOC_INDEXES : 1)
      return Array.from({ length }, (_, index) => placeAllocation(job, group, index) ?? [])
        .flat()
        .slice(0, 1)
    })
    const target = failures.find((failure) => 'isCertain' in failure)?.requirements[0].target
    const without = target === undefined ? undefined : withoutTarget(job, target)
    if (without) {
      verdict.assume('Some node meets the constraints of', job.ID)
      return placeJob(declared, without)
    }
    if (target)
      verdict.cannotJudge(
        declared.source.file,
        `no node was found with the ${target} that it needs. List the nodes in a --scenario.`,
      )
    else inference.jobs.set(declared, job)
    inference.unplaceable.set(
      declared,
      failures.filter((failure) => 'group' in failure),
    )
    for (const group of job.TaskGroups.filter(({ Count }) => Count > 0))
      notePluginsAndDrivers(declared.source.file, job, group)
  }

  function notePluginsAndDrivers(file: string, job: Job, group: TaskGroup): void {
    for (const { id } of pluginTasks(group).filter(({ type }) => type !== 'controller')) {
      const requirements = requirementsOf(job, group, cachedRequirement)
      if (!conflictAmong(requirements)) pluginProviders(id).push({ file, requirements })
    }
    for (const { Driver } of group.Tasks) {
      if (Driver === 'exec' || nearest(Driver, COMMON_DRIVERS) !== undefined) continue
      inference.drivers.add(Driver)
      verdict.assume('The nodes have the task drivers', Driver)
    }
  }

  const runsPlugin = ({ job }: DeclaredJob): number => Math.sign(pluginIdsOf(job).length)
  for (const declared of files.jobs.toSorted((a, b) => runsPlugin(b) - runsPlugin(a)))
    placeJob(declared, relaxed(declared.job, verdict))
  for (const provider of [...hostProviders.values()].flat()) {
    if (!inference.hostVolumeNodes.has(provider.volume) && !conflictAmong(provider.requirements))
      findNode([], [provider])
  }
  if (nodeSet.nodes.length === 0) nodeSet.place([])
  return inference
}

/** Nothing, if the job asks nothing of that variable. */
function withoutTarget(job: Job, target: string): Job | undefined {
  const without = withConstraints(job, ({ LTarget }) => LTarget !== target)
  if (target === DATACENTER) without.Datacenters = ['*']
  return requirementsText(without) === requirementsText(job) ? undefined : without
}

function requirementsText(job: Job): string {
  return job.TaskGroups.flatMap((group) => requirementsOf(job, group).map(({ text }) => text)).join()
}
