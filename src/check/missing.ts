// The volumes and variables that a job asks for and the cluster lacks. Nomad stops at the first, and here each is told.
import { basename } from 'node:path'
import { quoted } from '../cluster/diagnosis/advice.ts'
import { adviceOnMissingVolume } from '../cluster/diagnosis/volumes.ts'
import { missingVariables } from '../cluster/variables/missing.ts'
import { hostVolumesOf } from '../domain/host-volumes/requests.ts'
import { isParameterized } from '../domain/jobs/children.ts'
import type { TaskGroup, VolumeRequest } from '../domain/jobs/job.ts'
import { csiVolumes } from '../domain/jobs/plugins.ts'
import { missingInTemplate } from '../domain/refusals/variables.ts'
import { pathFault } from '../domain/variables/checks.ts'
import { templateReadsOf } from '../domain/variables/templates.ts'
import { volumeKey } from '../domain/volumes/volume.ts'
import { groupBy, memoised } from '../lang/collections.ts'
import { matchesGlob } from '../lang/glob.ts'
import { lazily } from '../lang/lazily.ts'
import { nearest } from '../lang/suggest.ts'
import type { Store } from '../store/store.ts'
import { idsAskedFor, keyOfHostVolume, keyOfVolume, keysAskedFor } from './clusters.ts'
import { idsIn, runByTerraform, volumeMakers } from './files/other-tools.ts'
import { hasPlaceholder } from './files/placeholders.ts'
import type { DeclaredJob, DeclaredVolume, Repository } from './files/repository.ts'
import { lineText, placeInJob, stepsTo, type Place, type Source } from './files/source.ts'
import type { FileProblem, Verdict } from './verdict.ts'

/** Each search compares a name with every volume's, so only the first few missing ones get one. */
const SEARCHES_FOR_A_SLIP = 50

export function placeOfRequest(source: Source, group: string, { Name }: VolumeRequest, words = 'source'): Place {
  return placeInJob(source, [...stepsTo({ group }), { type: 'volume', name: Name }], words)
}

export class Gaps {
  readonly #repository: Repository
  readonly #verdict: Verdict
  readonly #makerOf: (id: string) => string | undefined
  /** By the key of the volume whose spec was refused. Without a problem, that could not be judged. */
  readonly #refused = new Map<string, { file: string; problem?: FileProblem }>()
  #searchesLeft = SEARCHES_FOR_A_SLIP

  constructor(repository: Repository, verdict: Verdict) {
    this.#repository = repository
    this.#verdict = verdict
    const templates = repository.unusable.filter(({ kind, problem }) => kind === 'volume' && !problem)
    this.#makerOf = memoised(
      volumeMakers(
        templates.map(({ source }) => source),
        repository.others,
      ),
    )
  }

  readonly #variableSetters = lazily(() => runByTerraform(this.#repository.others))

  readonly #byName = lazily(() =>
    groupBy(this.#repository.volumes, ({ entry }) => (entry.type === 'host' ? entry.name : entry.id)),
  )

  /** The specs that no job asks for. */
  readonly #unused = lazily(() => {
    const { jobs, volumes } = this.#repository
    const [csi, host] = [csiVolumes, hostVolumesOf].map(
      (of) => new Set(jobs.flatMap(({ job }) => keysAskedFor(job, of))),
    )
    return volumes.filter((each) =>
      each.entry.type === 'host' ? !host?.has(keyOfHostVolume(each)) : !csi?.has(keyOfVolume(each)),
    )
  })

  readonly #brokenSpecs = lazily(() =>
    this.#repository.unusable.flatMap(({ kind, source: { text }, problem }) => {
      if (!kind.startsWith('volume') || !problem) return []
      const globs = [...idsIn(text, 'id'), ...idsIn(text, 'name')]
      return { problem, globs: globs.length > 0 ? globs : ['*'] }
    }),
  )

  noteRefusal(volume: DeclaredVolume, problem?: FileProblem): void {
    const key = volume.entry.type === 'host' ? keyOfHostVolume(volume) : keyOfVolume(volume)
    this.#refused.set(key, { file: volume.source.file, problem })
  }

  /** The spec that no job asks for, and that a job which asks for this name probably means. */
  specMeant(type: 'csi' | 'host', namespace: string, name: string): DeclaredVolume | undefined {
    const nameOf = ({ entry }: DeclaredVolume): string => (entry.type === 'host' ? entry.name : entry.id) ?? ''
    const unused = this.#unused()
    const namesake = this.#byName()
      .get(name)
      ?.find((each) => unused.includes(each))
    if (namesake) return namesake
    const alike = unused.filter(({ entry }) => (entry.type ?? 'csi') === type && entry.namespace === namespace)
    // The others of a series are no slips for each other.
    const others = alike.filter(
      (each) => nameOf(each).replace(/\d+/g, '') !== name.replace(/\d+/g, '') || type === 'csi',
    )
    const guess = nearest(name, others.map(nameOf))
    return others.find((each) => nameOf(each) === guess) ?? alike.find(({ entry }) => entry.name === name)
  }

  /** Reports them, and gives their names. No node was inferred for a misfit, so none has its host volumes. */
  volumesOf(
    store: Store,
    declared: DeclaredJob,
    { areNodesInferred, isMisfit }: Record<'areNodesInferred' | 'isMisfit', boolean>,
  ): Set<string> {
    const { job } = declared
    const nodes = lazily(() => store.nodes.all())
    const isOnNoNode = (name: string): boolean => !nodes().some(({ id }) => store.nodeVolumes.get(id, name))
    const lacking = job.TaskGroups.flatMap((group) =>
      Object.values(group.Volumes ?? {}).flatMap((request) => {
        const ids = idsAskedFor(request, group).filter((id) =>
          request.Type === 'csi'
            ? !store.volumes.get(job.Namespace, id)
            : request.Type === 'host' && !isMisfit && isOnNoNode(id),
        )
        const unexplained = ids.filter((id) => !this.#isExplained(declared, group, request, id))
        const [first] = unexplained
        if (first !== undefined)
          this.#report(store, declared, { group, request, ids: [first, ...unexplained.slice(1)] }, areNodesInferred)
        return ids
      }),
    )
    return new Set(lacking)
  }

  /** Whether the volume has a file, which is to blame or cannot be judged. */
  #isExplained({ job, source }: DeclaredJob, group: TaskGroup, request: VolumeRequest, id: string): boolean {
    const refused = this.#refused.get(volumeKey({ namespace: job.Namespace, id }))
    const problem =
      refused?.problem ?? this.#brokenSpecs().find(({ globs }) => globs.some((glob) => matchesGlob(glob, id)))?.problem
    const isVariable = (): boolean =>
      /\b(var|local)\./.test(lineText(source, placeOfRequest(source, group.Name, request).line))
    const elsewhere = (): string | undefined =>
      this.#makerOf(id) ?? (isVariable() ? this.#variableSetters().get(basename(source.file)) : undefined)
    const maker = problem ? undefined : (refused?.file ?? (request.Type === 'csi' ? elsewhere() : undefined))
    if (problem) this.#verdict.holdUp(problem, job)
    if (maker) {
      const copy = 'Save the output of `nomad volume status -json` among the files to check it.'
      this.#verdict.cannotJudge(
        source.file,
        `its volume "${id.replace(/\[\d+\]$/, '')}" may come from ${maker}, which is not run. ${copy}`,
      )
    }
    return Boolean(problem ?? maker)
  }

  #report(
    store: Store,
    { job, source }: DeclaredJob,
    { group, request, ids }: { group: TaskGroup; request: VolumeRequest; ids: [string, ...string[]] },
    areNodesInferred: boolean,
  ): void {
    const { Namespace: namespace } = job
    const [id] = ids
    const type = request.Type === 'csi' ? 'csi' : 'host'
    const names = quoted(ids)
    const meant = this.#searchesLeft-- > 0 ? this.specMeant(type, namespace, id) : undefined
    const alone = { ...group, Volumes: { [request.Name]: request } }
    const general =
      type === 'csi'
        ? adviceOnMissingVolume(store, job, alone, id, true).remedy.replace(/ Or did you mean .*/, '')
        : `Add a spec for it${areNodesInferred ? '' : ', or give a node of the scenario a static one'}.`
    const made = request.PerAlloc ? Number(/(\d+)\]$/.exec(id)?.[1]) : 0
    const isAboutPerAlloc = general.includes('per_alloc')
    const remedy = [
      meant && !made && !isAboutPerAlloc && slipAdvice(meant, type, namespace, id),
      general,
      made > 0 && `Or lower the count to ${made}.`,
    ]
    this.#verdict.problem({
      kind: 'blocked job',
      id: `${type} volume ${namespace} ${id}`,
      ...placeOfRequest(source, group.Name, request),
      reason:
        type === 'csi'
          ? `missing CSI Volume ${id}: no file declares ${names} in the namespace "${namespace}".`
          : `missing compatible host volumes: no node has ${names}.`,
      remedy: remedy
        .filter(Boolean)
        .join(' ')
        .replace(/([?.]) (Create|Add) /, (_, stop: string, verb: string) => `${stop} Otherwise ${verb.toLowerCase()} `),
      job: job.ID,
      namespace,
      group: group.Name,
      volume: id,
    })
  }

  /** A repository rarely holds its secrets, so only a path that cannot exist, or is near an unread one, is a problem. */
  variablesOf(store: Store, { job, source }: DeclaredJob, areAllKnown: boolean): void {
    for (const read of missingVariables(store, job)) {
      const { namespace, path, group, task } = read
      const { declared, unread } = this.#variables()
      if (declared.has(`${path}@${namespace}`) || hasPlaceholder(path)) continue
      const digitless = (text: string): string => text.replace(/\d+/g, '')
      const siblings = unread.filter((each) => each.namespace === namespace && digitless(each.path) !== digitless(path))
      // Paths share most of their letters, so only the parts that differ are compared.
      const guess = siblings.find((each) => isSlipFor(path, each.path))?.path
      const fault = pathFault(path)
      if (!fault && !guess && (!areAllKnown || isParameterized(job))) {
        this.#verdict.assume('The variables exist', path)
        continue
      }
      const { reason, remedy } = missingInTemplate(read, fault)
      const place = placeInJob(source, stepsTo(read), 'template')
      const below = source.text.split('\n').findIndex((text, at) => at >= place.line - 1 && text.includes(path))
      this.#verdict.problem({
        kind: 'missing variable',
        id: `variable ${namespace} ${path}`,
        ...place,
        ...(below >= 0 && { line: below + 1 }),
        reason,
        remedy: guess ? `Did you mean "${guess}"? Otherwise add a spec for it.` : remedy,
        job: job.ID,
        namespace: job.Namespace,
        group,
        task,
      })
    }
  }

  readonly #variables = lazily(() => {
    const { jobs, variables } = this.#repository
    const keyOf = ({ path, namespace }: { path: string; namespace: string }): string => `${path}@${namespace}`
    const read = new Set(jobs.flatMap(({ job }) => templateReadsOf(job)).map(keyOf))
    return { declared: new Set(variables.map(keyOf)), unread: variables.filter((each) => !read.has(keyOf(each))) }
  })
}

function isSlipFor(path: string, other: string): boolean {
  const [parts, otherParts] = [path.split('/'), other.split('/')]
  const differing = parts.flatMap((part, at) => (part === otherParts[at] ? [] : [[part, otherParts[at] ?? '']]))
  const [[part = '', otherPart = ''] = []] = differing
  const isNear = (part.length > 3 || part[0] === otherPart[0]) && nearest(part, [otherPart]) !== undefined
  return parts.length === otherParts.length && differing.length === 1 && isNear
}

function slipAdvice({ entry, source: { file } }: DeclaredVolume, type: string, namespace: string, id: string): string {
  const [itsType, name] = entry.type === 'host' ? ['host', entry.name] : ['csi', entry.id]
  if (name !== id) return `Did you mean "${name}", of ${file}?`
  if (itsType !== type) return `Set type = "${itsType}", for the volume of ${file}.`
  return `${file} puts it in the namespace "${entry.namespace}": set namespace = "${namespace}" there.`
}
