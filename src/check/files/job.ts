// Reads a job file as `nomad job run` would, and validates the job as far as that needs no cluster.
import { basename } from 'node:path'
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
import type { Files } from '../../lang/hcl2/functions/files.ts'
import type { Name } from '../../lang/hcl2/syntax.ts'
import { InputError } from '../../lang/input-error.ts'
import { encodeJson } from '../../lang/json/encode.ts'
import { decodeJson } from '../../lang/shape/decode.ts'
import { nearest } from '../../lang/suggest.ts'
import { jobOfApiJson } from '../../world/scenario/job-file.ts'
import { diskOf } from './disk.ts'
import { assignmentsIn, declaredNames, givenBy, placeholderFor, type VariableOptions } from './job-variables.ts'
import { mistakesOf, OF_ENTERPRISE, sentence, type Mistake } from './mistakes.ts'
import type { OtherTools } from './other-tools.ts'
import { hasPlaceholder } from './placeholders.ts'
import { lineText, placeInJob, type Source } from './source.ts'
import { mistakeOf } from './syntax.ts'
import { belongsTo } from './variable-files.ts'

export interface JobContext extends VariableOptions {
  roots: string[]
  tools(): OtherTools
}

export interface JobReading {
  /** Set if it can be tried. */
  job?: Job
  /** As the file has it. */
  region?: string
  /** Set if the file could be read, and Nomad would refuse the job. */
  refused?: Job
  mistakes?: Mistake[]
  /** The variables that have no value. */
  unset?: Name[]
  isTemplate?: boolean
  needsEnterprise?: boolean
}

/** No verdict depends on these, or they are assumed where they are unknown. */
const FREE_FIELDS = new Set(
  'Config Env Meta EmbeddedTmpl Tags CanaryTags GetterSource User Region Datacenters Constraints Affinities'.split(' '),
)
const ANY_UUID = '00000000-0000-4000-8000-000000000000'
/** Whether they exist is asked in the cluster. */
const ANY_HOME = { namespace: {}, pool: {} } as JobHome

/** A variable without a value gets a placeholder. The job is tried with that, unless the verdict could depend on it. */
export function readJob(source: Source, variableFiles: Source[], context: JobContext): JobReading {
  const disk = diskOf(source.file, context.roots)
  const unset = new Map<string, Name>()
  // In a job that Terraform runs, an empty default stands for a value that Terraform gives.
  const isUnset = ({ initial }: Variable): boolean =>
    !initial || (initial.value === '' && context.tools().variableSetters.has(basename(source.file)))
  const isUnfilled = (text: string): boolean => hasPlaceholder(text, () => context.tools().renderedWords)
  try {
    const undeclared = undeclaredVariables(source, variableFiles)
    if (undeclared.length > 0) return { mistakes: undeclared }
    const given = givenBy(variableFiles, context)
    const read = (attempt: 0 | 1): SubmittedJob =>
      parsed(source, disk, (variable) => {
        const assignment = given(variable)
        if (assignment || !isUnset(variable)) return assignment
        unset.set(variable.name.text, variable.name)
        return placeholderFor(variable, attempt)
      })
    const sent = read(0)
    const dependsOnUnset = unset.size > 0 && judgedFieldsOf(sent) !== judgedFieldsOf(read(1))
    return { ...(!dependsOnUnset && validated(source, sent, isUnfilled)), unset: [...unset.values()] }
  } catch (error) {
    if (!(error instanceof InputError)) throw error
    if (unset.size > 0 && mayFollowFromVariables(error, source)) return { unset: [...unset.values()] }
    return { mistakes: [mistakeOf(error, source)] }
  }
}

function parsed({ file: name, text }: Source, files: Files, given: Given): SubmittedJob {
  const sent = jobOfApiJson({ name, text })
  return (
    sent ??
    decodeJson(submittedJob, encodeJson(readJobFile({ name, text }, { given, files, uuid: () => ANY_UUID }).job))
  )
}

/** The CLI refuses a variable file that sets what the job does not declare. One that several jobs share is let off. */
function undeclaredVariables(source: Source, variableFiles: Source[]): Mistake[] {
  return variableFiles
    .filter((file) => belongsTo(source, file))
    .flatMap((file) => {
      const declared = declaredNames(source)
      const undeclared = assignmentsIn(file).filter(({ name }) => !declared.has(name.text))
      return undeclared.map(({ name: { text, range } }) => {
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

function judgedFieldsOf(job: SubmittedJob): string {
  return JSON.stringify(job, (key, value: unknown) =>
    FREE_FIELDS.has(key) ? undefined : typeof value === 'bigint' ? String(value) : value,
  )
}

/** A variable that is not declared is a mistake whatever the others hold. */
function mayFollowFromVariables(error: InputError, source: Source): boolean {
  if (!(error instanceof Diagnostic) || !error.range) return true
  const { file, start, end } = error.range
  if (file.name !== source.file || /^Unsupported (argument|block type)/.test(error.summary)) return false
  if (error.summary === 'Unsupported attribute' && /\bvar\.?$/.test(file.text.slice(Math.max(0, start - 5), start)))
    return false
  const written = lineText(source, positionOf(file, start).line) + file.text.slice(start, end)
  return /\b(var|variable|local|value)\b/.test(written)
}

function validated(source: Source, sent: SubmittedJob, isUnfilled: (text: string) => boolean): JobReading {
  try {
    const canonical = canonicalJob(sent, { namespace: sent.Namespace || DEFAULT_NAMESPACE, region: HOME_REGION })
    if (namesIn(canonical).some(isUnfilled)) return { isTemplate: true }
    const job = withoutUnfilled(canonical, isUnfilled)
    requireScalable(sent)
    requireReadablePlugins(job)
    const all = jobProblems(job, ANY_HOME)
    const mistakes = mistakesOf(
      source,
      all.filter(({ text }) => !OF_ENTERPRISE.test(text)),
    )
    if (mistakes.length > 0) return { refused: job, mistakes }
    return {
      job,
      region: sent.Region && !isUnfilled(sent.Region) ? sent.Region : undefined,
      needsEnterprise: all.length > 0,
    }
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
function withoutUnfilled(job: Job, isUnfilled: (text: string) => boolean): Job {
  const isKnown = ({ LTarget, RTarget }: Constraint): boolean =>
    !isUnfilled(RTarget) && (/^\$\{\w+\.[\w.-]+\}$/.test(LTarget) || !isUnfilled(LTarget))
  return { ...withConstraints(job, isKnown), Datacenters: job.Datacenters.some(isUnfilled) ? ['*'] : job.Datacenters }
}

export function withConstraints(job: Job, isKept: (constraint: Constraint) => boolean): Job {
  const kept = <Owner extends { Constraints: Constraint[] | null }>(owner: Owner): Owner => ({
    ...owner,
    Constraints: owner.Constraints?.filter(isKept) ?? null,
  })
  return { ...kept(job), TaskGroups: job.TaskGroups.map((group) => ({ ...kept(group), Tasks: group.Tasks.map(kept) })) }
}
