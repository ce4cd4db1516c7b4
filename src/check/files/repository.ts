// Reads every file of ours. What can be judged from one file alone is reported here.
import { basename } from 'node:path'
import type { NamespaceRequest } from '../../cluster/acl/namespaces.ts'
import { DEFAULT_NAMESPACE } from '../../domain/acl/records.ts'
import type { Job } from '../../domain/jobs/job.ts'
import { Refusal } from '../../domain/refusal.ts'
import type { VariableName } from '../../domain/variables/variable.ts'
import { positionOf } from '../../lang/hcl2/diagnostic.ts'
import type { Name } from '../../lang/hcl2/syntax.ts'
import { InputError } from '../../lang/input-error.ts'
import { lazily } from '../../lang/lazily.ts'
import type { FileKind } from '../../world/scenario/file-kinds.ts'
import { readTextFile } from '../../world/scenario/text-file.ts'
import type { VolumeEntry } from '../../world/scenario/volume-entry.ts'
import { readVolumeSpec } from '../../world/scenario/volume-spec.ts'
import { readVolumeStatus } from '../../world/scenario/volume-status.ts'
import type { FileProblem, Verdict } from '../verdict.ts'
import { reportSkipped, type FoundFiles } from './find.ts'
import { declaredNames, type VariableOptions } from './job-variables.ts'
import { readJob } from './job.ts'
import { refusalIn, type Mistake } from './mistakes.ts'
import { headOrNothing, readOtherTools, type OtherTools } from './other-tools.ts'
import { hasPlaceholder, isTemplate } from './placeholders.ts'
import { jobLabelOf, sourceOf, type Source } from './source.ts'
import { readNamespaceSpec, readPolicy, readPoolSpec, readVariableName } from './specs.ts'
import { mistakeOf } from './syntax.ts'
import { variantFinder, type Variant } from './variable-files.ts'

export interface DeclaredJob {
  source: Source
  job: Job
  region?: string
  variant?: string
  /** Set if Nomad would not take it, and it is tried only to find its other problems. */
  hasUnsetVariables?: boolean
}

export interface DeclaredVolume {
  source: Source
  entry: VolumeEntry & { namespace: string }
}

/** A file that gives nothing to apply. What depends on it is not to blame for that. */
export interface Unusable {
  source: Source
  kind: FileKind
  /** Without one, it is a template or cannot be judged. */
  problem?: FileProblem
}

export interface Repository {
  jobs: DeclaredJob[]
  /** Those that Nomad would refuse. They are among the `unusable` too. */
  refusedJobs: DeclaredJob[]
  volumes: DeclaredVolume[]
  namespaces: NamespaceRequest[]
  pools: string[]
  variables: VariableName[]
  unusable: Unusable[]
  /** Read on first use, which most sound repositories never make. */
  tools(): OtherTools
  /** Whether a value is still to be filled in by one of those. */
  isUnfilled(text: string): boolean
}

export function readRepository(files: FoundFiles, options: VariableOptions, verdict: Verdict): Repository {
  const tools = lazily(() => readOtherTools(files.others))
  const renderedWords = (): Set<string> => tools().renderedWords
  const isUnfilled = (text: string): boolean => hasPlaceholder(text, renderedWords)
  const found: Repository = {
    jobs: [],
    refusedJobs: [],
    volumes: [],
    namespaces: [],
    pools: [],
    variables: [],
    unusable: [],
    tools,
    isUnfilled,
  }
  const variantsOf = variantFinder(files, options.varFiles)
  const unusedVars = new Set(options.vars.keys())
  const usedVariableFiles = new Set<string>()

  function skipTemplate(source: Source, kind: FileKind): void {
    found.unusable.push({ source, kind })
    verdict.skip(`${source.file} is a template of a ${kind}. Render it, and check the result.`)
  }

  function areOfTemplate(source: Source, mistakes: Mistake[]): boolean {
    const isOfTemplate = ({ file, line, reason }: Mistake): boolean =>
      file === source.file && isTemplate(source, line, reason, renderedWords)
    return mistakes.some(isOfTemplate) || (mistakes.length > 0 && tools().renderedFiles.has(basename(source.file)))
  }

  /** Terraform may give the values, and then the job is at worst not judged. */
  function reportUnset({ file }: Source, unset: Name[], job: Job | undefined): FileProblem | undefined {
    const [first] = unset
    if (!first) return undefined
    const names = unset.map(({ text }) => `"${text}"`).join(', ')
    const remedy = `Give --var ${first.text}=VALUE or --var-file, or put a variable file beside the job.`
    const setter = tools().variableSetters.get(basename(file))
    if (setter && job) verdict.assume('Terraform sets the variables of', file)
    else if (setter) verdict.cannotJudge(file, `it depends on ${names}, which ${setter} may set. ${remedy}`)
    if (setter) return undefined
    const reason = unset.length > 1 ? `The variables ${names} have no value.` : `The variable ${names} has no value.`
    const { line } = positionOf(first.range.file, first.range.start)
    return verdict.problem({
      kind: 'unset variable',
      file,
      line,
      reason,
      remedy,
      job: job?.ID,
      namespace: job?.Namespace,
    })
  }

  function addJob(source: Source, { files: variableFiles, name: variant }: Variant): void {
    const { file } = source
    const reading = readJob(source, variableFiles, { ...options, roots: files.roots, tools })
    const { job, region, refused, mistakes = [], unset = [] } = reading
    const hasUnfilledValue = refused && mistakes.some(({ reason }) => isUnfilled(reason))
    if (reading.isTemplate || hasUnfilledValue || areOfTemplate(source, mistakes)) return skipTemplate(source, 'job')
    const about = {
      kind: refused ? 'invalid job' : 'invalid file',
      job: refused?.ID,
      namespace: refused?.Namespace,
    } as const
    const [problem] = mistakes.map((mistake) => verdict.problem({ ...about, ...mistake }))
    const ofUnset = reportUnset(source, unset, job ?? refused)
    if (job) found.jobs.push({ source, job, region, variant, hasUnsetVariables: !!ofUnset })
    else found.unusable.push({ source, kind: 'job', problem: problem ?? ofUnset })
    if (refused) found.refusedJobs.push({ source, job: refused, variant })
    if (!job && (problem ?? ofUnset))
      verdict.job({
        id: refused?.ID ?? jobLabelOf(source),
        namespace: refused?.Namespace ?? DEFAULT_NAMESPACE,
        file,
        variant,
      })
    if (reading.needsEnterprise) verdict.assume('The cluster runs Nomad Enterprise, for', file)
    for (const each of variableFiles) {
      usedVariableFiles.add(each.file)
      if (!options.varFiles.includes(each)) verdict.assume(`${file} takes its variables from`, each.file)
    }
  }

  function addVolume(source: Source, entry: VolumeEntry): void {
    const { id = '', name = '', plugin = '', namespace = '' } = entry
    if ([id || name, plugin, namespace].some(isUnfilled)) skipTemplate(source, 'volume')
    else found.volumes.push({ source, entry: { ...entry, namespace: namespace || DEFAULT_NAMESPACE } })
  }

  const readers: Record<FileKind, (source: Source) => unknown> = {
    job(source) {
      if (unusedVars.size > 0) for (const name of declaredNames(source)) unusedVars.delete(name)
      for (const variant of variantsOf(source)) addJob(source, variant)
    },
    volume: (source) => addVolume(source, readVolumeSpec(source.text)),
    'volume status': (source) => readVolumeStatus(source.text).forEach((entry) => addVolume(source, entry)),
    policy: readPolicy,
    namespace: (source) => usedVariableFiles.has(source.file) || found.namespaces.push(readNamespaceSpec(source)),
    'node pool': (source) => found.pools.push(readPoolSpec(source)),
    variable: (source) => found.variables.push(...readVariableName(source)),
  }

  // Namespaces come last, since what looks like the spec of one may turn out to be a job's variable file.
  for (const { file, kind } of files.ours.toSorted(
    (a, b) => Number(a.kind === 'namespace') - Number(b.kind === 'namespace'),
  )) {
    let source: Source | undefined
    try {
      source = sourceOf(file, readTextFile(file))
      readers[kind](source)
    } catch (error) {
      if (!(error instanceof InputError || error instanceof Refusal)) throw error
      source ??= sourceOf(file, headOrNothing(file))
      const mistake = error instanceof Refusal ? refusalIn(source, error) : mistakeOf(error, source)
      if (areOfTemplate(source, [mistake])) skipTemplate(source, kind)
      else found.unusable.push({ source, kind, problem: verdict.problem({ kind: 'invalid file', ...mistake }) })
    }
  }
  for (const name of unusedVars) verdict.skip(`--var ${name}, which no job declares`)
  reportSkipped(files, usedVariableFiles, verdict)
  return found
}
