// Reads every file of ours. What can be judged from one file alone is reported here.
import { basename } from 'node:path'
import type { NamespaceRequest } from '../../cluster/acl/namespaces.ts'
import { parseRules } from '../../domain/acl/parse-rules.ts'
import { DEFAULT_NAMESPACE } from '../../domain/acl/records.ts'
import { namespaceFaults } from '../../domain/acl/validate.ts'
import type { Job } from '../../domain/jobs/job.ts'
import { requireValidPool } from '../../domain/nodes/pool.ts'
import { Refusal } from '../../domain/refusal.ts'
import { contentFault } from '../../domain/variables/checks.ts'
import type { VariableName } from '../../domain/variables/variable.ts'
import { parseHcl } from '../../lang/hcl/parse.ts'
import { InputError } from '../../lang/input-error.ts'
import { lazily } from '../../lang/lazily.ts'
import type { FileKind } from '../../world/scenario/file-kinds.ts'
import { readHead, readTextFile } from '../../world/scenario/text-file.ts'
import { readVariableSpec } from '../../world/scenario/variable-spec.ts'
import type { VolumeEntry } from '../../world/scenario/volume-entry.ts'
import { readVolumeSpec } from '../../world/scenario/volume-spec.ts'
import { readVolumeStatus } from '../../world/scenario/volume-status.ts'
import type { FileProblem, Verdict } from '../verdict.ts'
import { declaredNames, variantFinder, type VariableOptions } from './job-variables.ts'
import { readJob } from './job.ts'
import { refusalIn, type Mistake } from './mistakes.ts'
import { renderedByTerraform } from './other-tools.ts'
import { asGlob, hasPlaceholder, isTemplate } from './placeholders.ts'
import { sourceOf, type Source } from './source.ts'
import { readNamespaceSpec, readPoolSpec } from './specs.ts'
import type { Survey } from './survey.ts'
import { mistakeOf } from './syntax.ts'

export interface DeclaredJob {
  source: Source
  job: Job
  region?: string
  variant?: string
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
  volumes: DeclaredVolume[]
  namespaces: NamespaceRequest[]
  pools: string[]
  variables: VariableName[]
  unusable: Unusable[]
  /** The files that are none of ours. */
  others: string[]
}

export function readRepository(survey: Survey, options: VariableOptions, verdict: Verdict): Repository {
  const found: Repository = {
    jobs: [],
    volumes: [],
    namespaces: [],
    pools: [],
    variables: [],
    unusable: [],
    others: survey.others,
  }
  const variantsOf = variantFinder(survey, options)
  const rendered = lazily(() => renderedByTerraform(survey.others))
  const unusedVars = new Set(options.vars.keys())

  function skipTemplate(source: Source, kind: FileKind): void {
    found.unusable.push({ source, kind })
    verdict.skip(`${source.file} is a template of a ${kind}. Render it, and check the result.`)
  }

  function refuse(source: Source, kind: FileKind, mistakes: Mistake[], job?: Job): boolean {
    const isUnfilled = ({ file, line, reason }: Mistake): boolean =>
      file === source.file && (isTemplate(source, line, reason) || (!!job && hasPlaceholder(reason)))
    if (mistakes.some(isUnfilled) || rendered().has(basename(source.file))) {
      skipTemplate(source, kind)
      return false
    }
    const about = job
      ? ({ kind: 'invalid job', job: job.ID, namespace: job.Namespace } as const)
      : ({ kind: 'invalid file' } as const)
    const [problem] = mistakes.map((mistake) => verdict.problem({ ...about, ...mistake }))
    found.unusable.push({ source, kind, problem })
    return true
  }

  function addJob(source: Source): void {
    const { file } = source
    if (unusedVars.size > 0) for (const name of declaredNames(source)) unusedVars.delete(name)
    for (const variant of variantsOf(source)) {
      const { job, region, refused, mistakes, doubt, hasPlaceholders, needsEnterprise } = readJob(
        source,
        variant,
        options,
        survey.roots,
      )
      if (hasPlaceholders) return skipTemplate(source, 'job')
      if (mistakes && !refuse(source, 'job', mistakes, refused)) return
      if (refused) verdict.job({ id: refused.ID, namespace: refused.Namespace, file, variant: variant.name })
      if (doubt) verdict.cannotJudge(file, doubt)
      if (job) found.jobs.push({ source, job, region, variant: variant.name })
      else if (!mistakes) found.unusable.push({ source, kind: 'job' })
      if (needsEnterprise) verdict.assume('The cluster runs Nomad Enterprise, for', file)
      for (const each of variant.files.filter((one) => !options.varFiles.includes(one)))
        verdict.assume(`${file} takes its variables from`, each.file)
    }
  }

  function addVolume(source: Source, entry: VolumeEntry): void {
    const { id = '', name = '', plugin = '', namespace } = entry
    const isOpen = (text: string): boolean => asGlob(text) !== text
    if (isOpen(id || name) || [plugin, namespace ?? ''].some(isOpen)) return skipTemplate(source, 'volume')
    found.volumes.push({ source, entry: { ...entry, namespace: namespace || DEFAULT_NAMESPACE } })
  }

  const readers: Record<FileKind, (source: Source) => void> = {
    job: addJob,
    volume: (source) => addVolume(source, readVolumeSpec(source.text)),
    'volume status': (source) => readVolumeStatus(source.text).forEach((entry) => addVolume(source, entry)),
    policy({ text }) {
      parseHcl(text)
      parseRules(text)
    },
    namespace(source) {
      const namespace = readNamespaceSpec(source)
      const [fault] = namespaceFaults({ description: '', meta: null, capabilities: null, ...namespace }, [])
      if (fault) throw fault
      found.namespaces.push(namespace)
    },
    'node pool'(source) {
      const pool = readPoolSpec(source)
      requireValidPool(pool)
      found.pools.push(pool.name)
    },
    variable({ file, text }) {
      const {
        path,
        namespace,
        items = {},
      } = readVariableSpec(text.trimStart().startsWith('{') ? `${file}.json` : '', text)
      // Without a path, the command line gives one.
      const fault = path && contentFault({ path, items })
      if (fault) throw fault
      if (path) found.variables.push({ path, namespace: namespace || DEFAULT_NAMESPACE })
    },
  }

  for (const { file, kind } of survey.ours) {
    let source: Source | undefined
    try {
      source = sourceOf(file, readTextFile(file))
      readers[kind](source)
    } catch (error) {
      if (!(error instanceof InputError || error instanceof Refusal)) throw error
      source ??= sourceOf(file, readHead(file))
      refuse(source, kind, [error instanceof Refusal ? refusalIn(source, error) : mistakeOf(error, [source])])
    }
  }
  for (const name of unusedVars) verdict.skip(`--var ${name}, which no job declares`)
  return found
}
