// The volumes that a job asks for and the cluster lacks. Nomad stops at the first, and here each is told.
import { basename } from 'node:path'
import { quoted } from '../../cluster/diagnosis/advice.ts'
import { hostVolumesOf } from '../../domain/host-volumes/requests.ts'
import type { TaskGroup, VolumeRequest } from '../../domain/jobs/job.ts'
import { csiVolumes } from '../../domain/jobs/plugins.ts'
import { volumeKey } from '../../domain/volumes/volume.ts'
import { groupBy, memoised } from '../../lang/collections.ts'
import { matchesGlob } from '../../lang/glob.ts'
import { lazily } from '../../lang/lazily.ts'
import { nearest } from '../../lang/suggest.ts'
import type { Store } from '../../store/store.ts'
import { idsAskedFor, keysAskedFor } from '../clusters.ts'
import { makerOf } from '../files/other-tools.ts'
import { idsIn } from '../files/placeholders.ts'
import type { DeclaredJob, DeclaredVolume, Repository } from '../files/repository.ts'
import { lineText, placeOfRequest } from '../files/source.ts'
import { intendedName } from '../typos.ts'
import type { FileProblem, Verdict } from '../verdict.ts'

/** A search for a near name looks at every volume, so only the first missing ones get one. */
const MOST_SEARCHES = 100

/** The volumes of one `volume` block that are missing. */
interface Missing {
  group: TaskGroup
  request: VolumeRequest
  ids: [string, ...string[]]
}

const typeOf = ({ entry }: DeclaredVolume): string => entry.type ?? 'csi'
const nameOf = ({ entry }: DeclaredVolume): string => (entry.type === 'host' ? entry.name : entry.id) ?? ''
const keyOf = (volume: DeclaredVolume): string => volumeKey({ namespace: volume.entry.namespace, id: nameOf(volume) })

export class MissingVolumes {
  readonly #repository: Repository
  readonly #verdict: Verdict
  /** By the key of the volume whose spec was refused. Without a problem, that could not be judged. */
  readonly #refused = new Map<string, { file: string; problem?: FileProblem }>()
  #searchesLeft = MOST_SEARCHES

  constructor(repository: Repository, verdict: Verdict) {
    this.#repository = repository
    this.#verdict = verdict
  }

  readonly #byName = lazily(() => groupBy(this.#repository.volumes, nameOf))

  /** The specs that no job asks for. */
  readonly #unused = lazily(() => {
    const { jobs, refusedJobs, volumes } = this.#repository
    const [csi, host] = [csiVolumes, hostVolumesOf].map(
      (of) => new Set([...jobs, ...refusedJobs].flatMap(({ job }) => keysAskedFor(job, of))),
    )
    return new Set(volumes.filter((each) => !(typeOf(each) === 'host' ? host : csi)?.has(keyOf(each))))
  })

  readonly #unusedHostSpecs = lazily(() =>
    groupBy(
      [...this.#unused()].filter((each) => typeOf(each) === 'host'),
      ({ entry }) => entry.namespace,
    ),
  )

  /** The specs that could not be read, with the IDs that they seem to have. */
  readonly #unusableSpecs = lazily(() =>
    this.#repository.unusable.flatMap(({ kind, source: { file, text }, problem }) => {
      if (!kind.startsWith('volume')) return []
      const globs = [...idsIn(text, 'id'), ...(problem ? idsIn(text, 'name') : [])]
      return { file, problem, globs: globs.length > 0 || !problem ? globs : ['*'] }
    }),
  )

  readonly #makerOf = memoised((id: string) => {
    const tools = this.#repository.tools()
    return makerOf(id, [...this.#unusableSpecs().filter(({ problem }) => !problem), ...tools.volumeMakers], tools)
  })

  noteRefusal(volume: DeclaredVolume, problem?: FileProblem): void {
    this.#refused.set(keyOf(volume), { file: volume.source.file, problem })
  }

  /** For a host volume without a spec. That is no static one if an unused spec was meant, or its per_alloc series has specs. */
  mayBeStatic(namespace: string, name: string): boolean {
    const specsOf = (each: string): DeclaredVolume[] => this.#byName().get(each) ?? []
    const firstOfSeries = specsOf(name.replace(/\[\d+\]$/, '[0]'))
    if (firstOfSeries.some((each) => typeOf(each) === 'host' && each.entry.namespace === namespace)) return false
    if (specsOf(name).some((each) => this.#unused().has(each))) return false
    return !intendedName(name, this.#unusedHostSpecs().get(namespace)?.map(nameOf) ?? [])
  }

  /** Gives the names of all that are missing, whether or not the job is to blame. */
  report(
    store: Store,
    declared: DeclaredJob,
    options: { areNodesGiven: boolean; skipsHostVolumes: boolean },
  ): Set<string> {
    const { job } = declared
    const nodes = lazily(() => store.nodes.all())
    const isMissing = ({ Type }: VolumeRequest, name: string): boolean =>
      Type === 'csi'
        ? !store.volumes.get(job.Namespace, name)
        : Type === 'host' && !options.skipsHostVolumes && !nodes().some(({ id }) => store.nodeVolumes.get(id, name))
    return this.#reportEach(store, declared, isMissing, options.areNodesGiven)
  }

  /** Such a job is in no cluster, so a spec anywhere will do for it. */
  reportForRefusedJobs(store: Store): void {
    for (const declared of this.#repository.refusedJobs) {
      const { Namespace } = declared.job
      const hasSpec = (id: string): boolean =>
        !!this.#byName()
          .get(id)
          ?.some(({ entry }) => entry.namespace === Namespace)
      const isMissing = ({ Type, Source }: VolumeRequest, id: string): boolean =>
        Type === 'csi' && Source !== '' && !hasSpec(id) && !store.volumes.get(Namespace, id)
      this.#reportEach(store, declared, isMissing, false)
    }
  }

  #reportEach(
    store: Store,
    declared: DeclaredJob,
    isMissing: (request: VolumeRequest, id: string) => boolean,
    areNodesGiven: boolean,
  ): Set<string> {
    const all = new Set<string>()
    for (const group of declared.job.TaskGroups) {
      for (const request of Object.values(group.Volumes ?? {})) {
        const ids = idsAskedFor(request, group).filter((id) => isMissing(request, id))
        const [first, ...rest] = ids.filter((id) => !this.#blameAnotherFile(declared, group, request, id))
        if (first !== undefined)
          this.#blameJob(store, declared, { group, request, ids: [first, ...rest] }, areNodesGiven)
        for (const id of ids) all.add(id)
      }
    }
    return all
  }

  /** Whether the volume has a file, which has a problem of its own or cannot be judged. */
  #blameAnotherFile({ job, source }: DeclaredJob, group: TaskGroup, request: VolumeRequest, id: string): boolean {
    const refused = this.#refused.get(volumeKey({ namespace: job.Namespace, id }))
    const problem =
      refused?.problem ??
      this.#unusableSpecs().find((spec) => spec.problem && spec.globs.some((glob) => matchesGlob(glob, id)))?.problem
    if (problem) {
      this.#verdict.holdUp(problem, job)
      return true
    }
    const isVariable = /\b(var|local)\./.test(lineText(source, placeOfRequest(source, group.Name, request).line))
    const setter = isVariable ? this.#repository.tools().variableSetters.get(basename(source.file)) : undefined
    const maker = refused?.file ?? (request.Type === 'csi' ? (this.#makerOf(id) ?? setter) : undefined)
    if (!maker) return false
    const remedy = 'Save the output of `nomad volume status -json` among the files to check it.'
    this.#verdict.cannotJudge(
      source.file,
      `its volume "${id.replace(/\[\d+\]$/, '')}" may come from ${maker}, which is not run. ${remedy}`,
    )
    return true
  }

  #blameJob(
    store: Store,
    { job, source }: DeclaredJob,
    { group, request, ids }: Missing,
    areNodesGiven: boolean,
  ): void {
    const { Namespace: namespace } = job
    const [id] = ids
    const isCsi = request.Type === 'csi'
    const present = request.PerAlloc ? Number(/(\d+)\]$/.exec(id)?.[1]) : 0
    const suggestion = present > 0 ? `Lower the count to ${present}.` : this.#suggestion(store, namespace, request, id)
    const add = isCsi
      ? `a spec for ${quoted(ids)} in the namespace "${namespace}". If the cluster has ${ids.length > 1 ? 'them' : 'it'}, save the output of \`nomad volume status -json\` among the files.`
      : `a spec for it${areNodesGiven ? ', or give a node of the scenario a static one' : ''}.`
    this.#verdict.problem({
      kind: 'blocked job',
      // A spec that is missing is one cause for all its jobs, and a typo is each job's own.
      id: `${request.Type} volume ${namespace} ${id}${suggestion ? ` ${source.file}` : ''}`,
      ...placeOfRequest(source, group.Name, request),
      reason: isCsi
        ? `missing CSI Volume ${id}: no file declares ${quoted(ids)} in the namespace "${namespace}".`
        : `missing compatible host volumes: no node has ${quoted(ids)}.`,
      remedy: suggestion ? `${suggestion} Otherwise add ${add}` : `Add ${add}`,
      job: job.ID,
      namespace,
      group: group.Name,
      volume: id,
    })
  }

  /** What to change in the job or in a spec, if some volume comes close to the missing one. */
  #suggestion(
    store: Store,
    namespace: string,
    { Type, Source, PerAlloc }: VolumeRequest,
    id: string,
  ): string | undefined {
    const exists = (name: string): boolean => Type === 'csi' && !!store.volumes.get(namespace, name)
    if (!PerAlloc && exists(`${id}[0]`)) return `Set per_alloc = true, for "${id}[0]" and those after it.`
    if (PerAlloc && exists(Source)) return `Take out per_alloc, for "${Source}".`

    const namesakes = this.#byName().get(id) ?? []
    const namesake = namesakes.find((each) => this.#unused().has(each)) ?? namesakes[0]
    if (namesake && typeOf(namesake) !== Type)
      return `Set type = "${typeOf(namesake)}", for the volume of ${namesake.source.file}.`
    if (namesake && namesake.entry.namespace !== namespace)
      return `${namesake.source.file} puts it in the namespace "${namesake.entry.namespace}": set namespace = "${namespace}" there.`

    if (this.#searchesLeft-- <= 0) return undefined
    const alike = this.#repository.volumes.filter(
      (each) => typeOf(each) === Type && each.entry.namespace === namespace && nameOf(each) !== id,
    )
    const unused = alike.filter((each) => this.#unused().has(each))
    const ofScenario =
      Type === 'csi' ? store.volumes.keys({ namespace }, { order: 'namespace', reverse: false, limit: 1000 }) : []
    const guess =
      nearest(id, unused.map(nameOf)) ??
      // A job's `source` is the spec's `id`, and is often mixed up with its `name`.
      alike.filter(({ entry }) => entry.name === id).map(nameOf)[0] ??
      intendedName(id, [...alike.map(nameOf), ...ofScenario.map((key) => key.slice(namespace.length + 1))])
    if (guess === undefined) return undefined
    const file = alike.find((each) => nameOf(each) === guess)?.source.file
    return `Did you mean "${PerAlloc ? guess.replace(/\[\d+\]$/, '') : guess}"${file ? `, of ${file}` : ''}?`
  }
}
