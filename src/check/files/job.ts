// Reads a job file as `nomad job run` would, and validates the job as far as that needs no cluster.
import { DEFAULT_NAMESPACE } from '../../domain/acl/records.ts'
import { requireReadablePlugins, requireScalable } from '../../domain/jobs/admit.ts'
import { canonicalJob } from '../../domain/jobs/canonical.ts'
import { readJobFile } from '../../domain/jobs/file/read.ts'
import type { Given, Variable } from '../../domain/jobs/file/variables.ts'
import { submittedJob, type Constraint, type Job, type SubmittedJob } from '../../domain/jobs/job.ts'
import { pluginTasks } from '../../domain/jobs/plugins.ts'
import { jobProblems, type JobHome } from '../../domain/jobs/validate/job.ts'
import { Refusal } from '../../domain/refusal.ts'
import { HOME_REGION } from '../../domain/region.ts'
import { Diagnostic, positionOf } from '../../lang/hcl2/diagnostic.ts'
import { InputError } from '../../lang/input-error.ts'
import { encodeJson } from '../../lang/json/encode.ts'
import { decodeJson } from '../../lang/shape/decode.ts'
import { nearest } from '../../lang/suggest.ts'
import { jobOfApiJson } from '../../world/scenario/job-file.ts'
import { diskOf, type Disk } from './disk.ts'
import {
  assignmentsIn,
  belongsTo,
  declaredNames,
  givenBy,
  madeUp,
  type VariableOptions,
  type Variant,
} from './job-variables.ts'
import { mistakesOf, OF_ENTERPRISE, sentence, type Mistake } from './mistakes.ts'
import { hasPlaceholder } from './placeholders.ts'
import { lineText, placeInJob, type Source } from './source.ts'
import { mistakeOf } from './syntax.ts'

export interface JobReading {
  /** Set if it can be tried. */
  job?: Job
  /** As the file has it. */
  region?: string
  /** Set if the file could be read, and Nomad would refuse the job. */
  refused?: Job
  mistakes?: Mistake[]
  /** Why it cannot be judged, or not fully. */
  doubt?: string
  hasPlaceholders?: boolean
  needsEnterprise?: boolean
}

/** No verdict depends on these, or they are assumed where they are unknown. */
const FREE_FIELDS = new Set(
  'Config Env Meta EmbeddedTmpl Tags CanaryTags GetterSource User Region Datacenters Constraints Affinities'.split(' '),
)
const ANY_UUID = '00000000-0000-4000-8000-000000000000'
/** Whether they exist is asked in the cluster. */
const ANY_HOME = { namespace: {}, pool: {} } as JobHome

export function readJob(source: Source, variant: Variant, options: VariableOptions, roots: string[]): JobReading {
  const reading = readWith(source, variant, options, roots, ({ initial }) => !initial)
  if (!reading.mistakes) return reading
  // An empty default often stands for a value that is always given.
  const filled = readWith(source, variant, options, roots, ({ initial }) => !initial || initial.value === '')
  if (filled.doubt === reading.doubt) return reading
  const persists = ({ line, reason }: Mistake): boolean =>
    filled.job || filled.mistakes
      ? (filled.mistakes ?? []).some((mistake) => mistake.line === line)
      : !/empty|missing|must (have|specify)|invalid/i.test(reason)
  const mistakes = reading.mistakes.filter(persists)
  return mistakes.length > 0 ? { ...reading, mistakes } : filled
}

/** A variable that `isUnset` gets a made-up value. The job is tried with that, unless the verdict could depend on it. */
function readWith(
  source: Source,
  variant: Variant,
  options: VariableOptions,
  roots: string[],
  isUnset: (variable: Variable) => boolean,
): JobReading {
  const disk = diskOf(source.file, roots)
  const unset = new Set<string>()
  const unsetDoubt = (): string | undefined => (unset.size > 0 ? howToSet([...unset]) : undefined)
  try {
    const stray = strayVariables(source, variant)
    if (stray.length > 0) return { mistakes: stray }
    const given = givenBy(variant, options)
    const read = (attempt: 0 | 1): SubmittedJob =>
      parsed(source, disk, (variable) => {
        const assignment = given(variable)
        if (assignment || !isUnset(variable)) return assignment
        unset.add(variable.name.text)
        return madeUp(variable, attempt)
      })
    const sent = read(0)
    if (unset.size > 0 && essenceOf(sent) !== essenceOf(read(1))) return { doubt: unsetDoubt() }
    return { ...validated(source, sent), doubt: unsetDoubt() }
  } catch (error) {
    if (!(error instanceof InputError)) throw error
    const mistake = mistakeOf(error, [source, ...variant.files])
    const origin = error instanceof Diagnostic ? error.range?.file.name : undefined
    if (origin && /^(--var |NOMAD_VAR_)/.test(origin)) return { doubt: `${origin}: ${mistake.reason}` }
    const doubt = (unset.size > 0 && mayFollowFromVariables(error, source) ? unsetDoubt() : undefined) ?? disk.doubt
    return doubt ? { doubt } : { mistakes: [mistake] }
  }
}

function parsed({ file: name, text }: Source, files: Disk, given: Given): SubmittedJob {
  const sent = jobOfApiJson({ name, text })
  return (
    sent ??
    decodeJson(submittedJob, encodeJson(readJobFile({ name, text }, { given, files, uuid: () => ANY_UUID }).job))
  )
}

function howToSet(names: string[]): string {
  const [are, them] =
    names.length > 1 ? [`variables ${names.join(', ')} have`, 'them'] : [`variable ${names[0]} has`, 'it']
  return `the ${are} no value. Set ${them} with --var ${names[0]}=VALUE, with --var-file, or in a variable file beside it.`
}

/** The CLI refuses a variable file that sets what the job does not declare. One that several jobs share is let off. */
function strayVariables(source: Source, { files }: Variant): Mistake[] {
  return files
    .filter((file) => belongsTo(source, file))
    .flatMap((file) => {
      const declared = declaredNames(source)
      const stray = assignmentsIn(file).filter(({ name }) => !declared.has(name.text))
      return stray.map(({ name: { text, range } }) => {
        const guess = nearest(text, [...declared])
        return {
          file: file.file,
          line: positionOf(range.file, range.start).line,
          reason: `This sets the variable "${text}", which ${source.file} does not declare.`,
          remedy: guess ? `Did you mean "${guess}"?` : 'Declare it in the job, or take it out here.',
        }
      })
    })
}

function essenceOf(job: SubmittedJob): string {
  return JSON.stringify(job, (key, value: unknown) =>
    FREE_FIELDS.has(key) ? undefined : typeof value === 'bigint' ? String(value) : value,
  )
}

/** A variable that is not declared is a mistake whatever the others hold. */
function mayFollowFromVariables(error: InputError, source: Source): boolean {
  if (!(error instanceof Diagnostic) || !error.range) return true
  const { file, start, end } = error.range
  if (error.summary === 'Unsupported attribute' && /\bvar\.?$/.test(file.text.slice(Math.max(0, start - 5), start)))
    return false
  if (/^Unsupported (argument|block type)/.test(error.summary)) return false
  const written = lineText(source, positionOf(file, start).line) + file.text.slice(start, end)
  return /\b(var|variable|local|value)\b/.test(written)
}

function validated(source: Source, sent: SubmittedJob): JobReading {
  try {
    const job = withoutUnknowns(
      canonicalJob(sent, { namespace: sent.Namespace || DEFAULT_NAMESPACE, region: HOME_REGION }),
    )
    if (namesIn(job).some(hasPlaceholder)) return { hasPlaceholders: true }
    requireScalable(sent)
    requireReadablePlugins(job)
    const all = jobProblems(job, ANY_HOME)
    const mistakes = mistakesOf(
      source,
      all.filter(({ text }) => !OF_ENTERPRISE.test(text)),
    )
    if (mistakes.length > 0) return { refused: job, mistakes }
    return { job, region: sent.Region ?? undefined, needsEnterprise: all.length > 0 }
  } catch (error) {
    if (!(error instanceof Refusal)) throw error
    const { message, hint } = error
    return { mistakes: [{ ...placeInJob(source, [], `${message} ${hint}`), reason: sentence(message), remedy: hint }] }
  }
}

/** Those by which a job meets the other files. */
function namesIn({ ID, Namespace, NodePool, TaskGroups }: Job): string[] {
  const ofGroups = TaskGroups.flatMap((group) => [
    ...Object.values(group.Volumes ?? {}).flatMap((each) => [
      each.Type,
      each.Source,
      each.AccessMode,
      each.AttachmentMode,
    ]),
    ...pluginTasks(group).map(({ id }) => id),
    ...group.Tasks.map(({ Driver }) => Driver),
  ])
  return [ID, Namespace, NodePool, ...ofGroups]
}

/** A datacenter or a constraint that is yet to be filled in rules out no node. */
function withoutUnknowns(job: Job): Job {
  const isKnown = ({ LTarget, RTarget }: Constraint): boolean =>
    !hasPlaceholder(RTarget) && (!hasPlaceholder(LTarget) || /^\$\{\w+\.[\w.-]+\}$/.test(LTarget))
  return {
    ...withConstraints(job, isKnown),
    Datacenters: job.Datacenters.some(hasPlaceholder) ? ['*'] : job.Datacenters,
  }
}

export function withConstraints(job: Job, isKept: (constraint: Constraint) => boolean): Job {
  const kept = <Owner extends { Constraints: Constraint[] | null }>(owner: Owner): Owner => ({
    ...owner,
    Constraints: owner.Constraints?.filter(isKept) ?? null,
  })
  return { ...kept(job), TaskGroups: job.TaskGroups.map((group) => ({ ...kept(group), Tasks: group.Tasks.map(kept) })) }
}
