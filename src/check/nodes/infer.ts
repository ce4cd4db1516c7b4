// Works out nodes on which a cluster's jobs could run: each group needs one that also suits its plugins and host volumes.
import { volumeIdOf } from '../../domain/claims/claim.ts'
import { hostVolumesOf } from '../../domain/host-volumes/requests.ts'
import { constraintText } from '../../domain/jobs/blocks/placement.ts'
import type { Constraint, Job, TaskGroup } from '../../domain/jobs/job.ts'
import { csiVolumes, pluginIdsOf, pluginTasks } from '../../domain/jobs/plugins.ts'
import { hostPluginAttribute } from '../../domain/nodes/facts.ts'
import { volumeKey } from '../../domain/volumes/volume.ts'
import { groupBy, memoised } from '../../lang/collections.ts'
import { nearest } from '../../lang/suggest.ts'
import { isUuid } from '../../runtime/ids.ts'
import { hostVolumeOfEntry } from '../../world/scenario/volume-entry.ts'
import { keyOfHostVolume, type Contents } from '../clusters.ts'
import { withConstraints } from '../files/job.ts'
import type { DeclaredJob, DeclaredVolume } from '../files/repository.ts'
import type { Verdict } from '../verdict.ts'
import { clashAmong, Fleet, type Clash, type InferredNode } from './fleet.ts'
import { leniently } from './lenient.ts'
import { DATACENTER, ID, isWant, poolWant, wantOf, wantsOf, type Want } from './wants.ts'

/** A group that no node could take. */
export interface Misfit {
  group: string
  own: Want[]
  /** What it has to share a node with, unless its own wants contradict each other. */
  other?: { plugin?: string; volume?: string; file: string; wants: Want[] }
}

export interface Inference {
  nodes: InferredNode[]
  drivers: Set<string>
  /** The jobs as they are tried. */
  jobs: Map<DeclaredJob, Job>
  misfits: Map<DeclaredJob, Misfit[]>
  /** The nodes on which each host volume is made. */
  homes: Map<DeclaredVolume, Set<InferredNode>>
}

export interface Knowns {
  /** Whether the plugin runs on every node, whatever the jobs here say. */
  isEverywhere(plugin: string): boolean
  /** Whether a host volume that has no spec is more likely a slip than a static one. */
  isSlip(namespace: string, name: string): boolean
}

/** One way to have a plugin or a host volume on a node. */
interface Way {
  file: string
  wants: Want[]
  volume?: DeclaredVolume
}

const COMMON_DRIVERS = ['docker', 'podman', 'raw_exec']
const MOST_COMBINATIONS = 64

export function inferNodes(contents: Contents, knowns: Knowns, verdict: Verdict): Inference {
  const fleet = new Fleet()
  const inference: Inference = {
    nodes: fleet.nodes,
    drivers: new Set(),
    jobs: new Map(),
    misfits: new Map(),
    homes: new Map(),
  }
  const wantsByText = new Map<string, Want>()
  const cachedWant = (constraint: Constraint): Want => {
    const text = constraintText(constraint)
    const want = wantsByText.get(text) ?? wantOf(constraint)
    wantsByText.set(text, want)
    return want
  }
  const hostWays = groupBy(contents.hostVolumes.map(wayOfHostVolume), ({ volume }) => keyOfHostVolume(volume))
  const pluginWays = memoised((_plugin: string): Way[] => [])

  function settle(wants: Want[], ways: Way[]): InferredNode | Clash {
    const node = fleet.place(wants)
    for (const { volume } of 'variables' in node ? ways : []) {
      if (volume) inference.homes.set(volume, (inference.homes.get(volume) ?? new Set()).add(node as InferredNode))
    }
    return node
  }

  function placeAllocation(job: Job, group: TaskGroup, index: number): Misfit | Clash | undefined {
    const own = wantsOf(job, group, cachedWant)
    const contradiction = clashAmong(own)
    if (contradiction) return contradiction.isCertain ? { group: group.Name, own: contradiction.wants } : contradiction

    const keyOf = (id: string): string => volumeKey({ namespace: job.Namespace, id })
    const names = hostVolumesOf(group).map((request) => volumeIdOf(request, index))
    const plugins = csiVolumes(group).flatMap(
      (request) => contents.volumes.get(keyOf(volumeIdOf(request, index)))?.entry.plugin ?? [],
    )
    const needs = [
      ...[...new Set(plugins)].map((plugin) => ({
        plugin,
        ways: knowns.isEverywhere(plugin) ? [] : pluginWays(plugin),
      })),
      ...names.map((volume) => ({ volume, ways: hostWays.get(keyOf(volume)) ?? [] })),
    ]
    let combinations: Way[][] = [[]]
    const wantsWith = (ways: Way[]): Want[] => [...own, ...ways.flatMap(({ wants }) => wants)]
    for (const { ways, ...subject } of needs) {
      const tried = combinations.flatMap((before) =>
        ways.map((way) => ({ way, all: [...before, way], clash: clashAmong(wantsWith([...before, way])) })),
      )
      const [first] = tried
      if (first?.clash && tried.every(({ clash }) => clash)) {
        const { clash, way } = first
        const open = tried.find((each) => !each.clash?.isCertain)?.clash
        const wants = clash.wants.filter((want) => way.wants.includes(want) && !own.includes(want))
        const rest = clash.wants.filter((want) => !wants.includes(want))
        return open ?? { group: group.Name, own: rest, other: { ...subject, file: way.file, wants } }
      }
      if (first) combinations = tried.flatMap(({ all, clash }) => (clash ? [] : [all])).slice(0, MOST_COMBINATIONS)
    }

    // A group that keeps to one host volume for each allocation needs the node of each spec.
    const hasSpecs = names.some((name) => hostWays.has(keyOf(name)))
    const outcomes = combinations.slice(0, hasSpecs ? undefined : 1).map((ways) => settle(wantsWith(ways), ways))
    const nodes = outcomes.filter((outcome) => 'variables' in outcome)
    for (const name of names.filter((each) => !hostWays.has(keyOf(each)) && !knowns.isSlip(job.Namespace, each))) {
      for (const { staticVolumes } of nodes) staticVolumes.add(name)
      verdict.assume('The nodes have the static host volumes', name)
    }
    return nodes.length > 0 ? undefined : outcomes.find((outcome) => 'isCertain' in outcome)
  }

  /** What is neither met nor sure to fail is taken to be met, and the job is placed again without it. */
  function placeJob(declared: DeclaredJob, job: Job): void {
    const failures = job.TaskGroups.flatMap((group) => {
      const isPerAlloc = Object.values(group.Volumes ?? {}).some(({ PerAlloc }) => PerAlloc)
      const indexes = Array.from(
        { length: Math.min(group.Count, isPerAlloc ? MOST_COMBINATIONS ** 2 : 1) },
        (_, index) => index,
      )
      return indexes.flatMap((index) => placeAllocation(job, group, index) ?? []).slice(0, 1)
    })
    const target = failures.find((failure) => 'isCertain' in failure)?.wants[0].target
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
    inference.misfits.set(
      declared,
      failures.filter((failure) => 'group' in failure),
    )
    for (const group of job.TaskGroups.filter(({ Count }) => Count > 0)) {
      for (const { id } of pluginTasks(group).filter(({ type }) => type !== 'controller')) {
        const wants = wantsOf(job, group, cachedWant)
        if (!clashAmong(wants)) pluginWays(id).push({ file: declared.source.file, wants })
      }
      for (const { Driver } of group.Tasks) {
        if (Driver === 'exec' || nearest(Driver, COMMON_DRIVERS) !== undefined) continue
        inference.drivers.add(Driver)
        verdict.assume('The nodes have the task drivers', Driver)
      }
    }
  }

  const runsPlugin = ({ job }: DeclaredJob): number => Math.sign(pluginIdsOf(job).length)
  for (const declared of contents.jobs.toSorted((a, b) => runsPlugin(b) - runsPlugin(a)))
    placeJob(declared, leniently(declared.job, verdict))
  for (const way of [...hostWays.values()].flat()) {
    if (!inference.homes.has(way.volume) && !clashAmong(way.wants)) settle(way.wants, [way])
  }
  if (fleet.nodes.length === 0) fleet.place([])
  return inference
}

function wayOfHostVolume(volume: DeclaredVolume, position: number): Way & { volume: DeclaredVolume } {
  const { source, entry } = volume
  const { pluginId, pool, constraints } = hostVolumeOfEntry(entry, '')
  const written: Constraint[] = [
    ...(isUuid(entry.node ?? '') ? [{ LTarget: ID, Operand: '=', RTarget: entry.node ?? '' }] : []),
    ...(pluginId ? [{ LTarget: `\${attr.${hostPluginAttribute(pluginId)}}`, Operand: 'is_set', RTarget: '' }] : []),
    ...(constraints ?? []).filter(isWant),
  ]
  // A node has one volume of a name.
  const alone = wantOf({ LTarget: `host volume ${entry.name}`, Operand: '=', RTarget: String(position) })
  const wants = written.map(wantOf).filter((want) => clashAmong([want])?.isCertain !== false)
  return { file: source.file, volume, wants: [...wants, ...(pool ? poolWant(pool) : []), alone] }
}

/** Nothing, if the job asks nothing of that variable. */
function withoutTarget(job: Job, target: string): Job | undefined {
  let isChanged = target === DATACENTER && job.Datacenters.join() !== '*'
  const without = withConstraints(job, ({ LTarget }) => LTarget !== target || !(isChanged = true))
  if (!isChanged) return undefined
  return target === DATACENTER ? { ...without, Datacenters: ['*'] } : without
}
