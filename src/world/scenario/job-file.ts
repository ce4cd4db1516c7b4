// Reads a scenario's job as `nomad job run` would, run in the scenario's folder. Loaded only for a scenario with jobs.
import { existsSync } from 'node:fs'
import { homedir } from 'node:os'
import { isAbsolute, join, resolve } from 'node:path'
import { globSync } from 'tinyglobby'
import { readJobFile } from '../../domain/jobs/file/read.ts'
import { submittedJob, type SubmittedJob } from '../../domain/jobs/job.ts'
import { Diagnostic, positionOf, type SourceFile } from '../../lang/hcl2/diagnostic.ts'
import type { Files } from '../../lang/hcl2/functions/files.ts'
import { InputError } from '../../lang/input-error.ts'
import { encodeJson } from '../../lang/json/encode.ts'
import { parseJson, plainJson } from '../../lang/json/parse.ts'
import { ShapeError } from '../../lang/shape/check.ts'
import { decodeJson } from '../../lang/shape/decode.ts'
import { unknownName } from '../../lang/suggest.ts'
import { Ids } from '../../runtime/ids.ts'
import type { OneOfSet } from './file-sets.ts'
import type { JobEntry, ScenarioJob } from './job-entry.ts'
import { explained } from './paste-errors.ts'
import { readBytes, readTextFile } from './text-file.ts'

/** Throws a `ShapeError`. The seed is for `uuidv4()`. */
export function readScenarioJobs(
  entries: OneOfSet<JobEntry>[],
  folder: string,
  seed: number | undefined,
): ScenarioJob[] {
  const ids = new Ids()
  if (seed !== undefined) ids.restart(`${seed} job files`)
  return entries.map((entry, at) => {
    try {
      return readEntry(entry, folder, ids)
    } catch (error) {
      throw error instanceof ShapeError ? new ShapeError(['jobs', at, ...error.path], error.problem) : error
    }
  })
}

function readEntry(
  { file, variables = {}, namespace, isOneOfSet }: OneOfSet<JobEntry>,
  folder: string,
  ids: Ids,
): ScenarioJob {
  const source = (name: string): SourceFile => {
    const path = isAbsolute(name) ? name : join(folder, name)
    return { name: path, text: readTextFile(path) }
  }
  const placed = (job: SubmittedJob): SubmittedJob => ({ ...job, Namespace: namespace ?? job.Namespace })

  try {
    const jobFile = source(file)
    const sent = jobOfApiJson(jobFile)
    if (sent) {
      if (!isOneOfSet && (typeof variables === 'string' || Object.keys(variables).length > 0)) {
        throw new ShapeError(['variables'], "a job in the API's JSON takes no variables")
      }
      return { job: placed(sent), submission: submissionOf('json', jobFile.text, '') }
    }
    const given = typeof variables === 'string' ? source(variables) : { name: '', text: encodeJson(variables) }
    const host = { uuid: () => ids.uuid(), files: filesIn(folder) }
    const { job, variableNames, undeclared } = readJobFile(jobFile, { variables: given, ...host })
    const [stray] = undeclared
    if (stray && !isOneOfSet) {
      const problem = unknownName('variable', stray.text, variableNames)
      if (typeof variables !== 'string') throw new ShapeError(['variables', stray.text], problem)
      throw new ShapeError([], `${given.name}:${positionOf(given, stray.range.start).line}: ${problem}`)
    }
    const submission = submissionOf('hcl2', jobFile.text, given.text === '{}' ? '' : given.text)
    return { job: placed(decodeJson(submittedJob, encodeJson(job))), submission }
  } catch (error) {
    if (error instanceof Diagnostic) throw located(error)
    throw error instanceof InputError && !(error instanceof ShapeError)
      ? new ShapeError(['file'], error.message)
      : error
  }
}

function submissionOf(Format: string, Source: string, Variables: string): object {
  return { Format, Source, VariableFlags: null, Variables }
}

function located({ range, message, summary, others }: Diagnostic): ShapeError {
  const problem = message.replace(/\s+/g, ' ')
  if (summary.startsWith('Unset')) {
    const unset = [summary, ...others.map((other) => other.summary)].join(', ')
    return new ShapeError([], `${unset}; set ${others.length > 0 ? 'them' : 'it'} under "variables"`)
  }
  if (!range) return new ShapeError([], problem)
  if (range.file.name === '') return new ShapeError(['variables'], problem)
  const { line } = positionOf(range.file, range.start)
  return new ShapeError([], `${range.file.name}:${line}: ${explained(problem, range.file.text, line)}`)
}

/** What `nomad job run -json` takes: a job as the API has it, with or without `{"Job": …}` around it. */
export function jobOfApiJson({ name, text }: SourceFile): SubmittedJob | undefined {
  if (!text.trimStart().startsWith('{')) return undefined
  try {
    const data = plainJson(parseJson(text, { whole: true })) as Record<string, unknown>
    // Go reads keys in any letter case, and HCL's JSON form has `job` too.
    const isApiJob = (value: unknown): boolean => Object.keys(value ?? {}).some((key) => /^(id|taskgroups)$/i.test(key))
    const job = data.Job ?? [data.job, data].find(isApiJob) ?? ('Name' in data ? data : undefined)
    return job === undefined ? undefined : decodeJson(submittedJob, encodeJson(job))
  } catch (error) {
    throw error instanceof InputError
      ? new InputError(`${name}: ${error.message}. ${error.advice ?? ''}`.trim())
      : error
  }
}

function filesIn(folder: string): Files {
  const expand = (path: string): string => path.replace(/^~(?=$|[/\\])/, homedir)
  const absolute = (path: string): string => resolve(folder, expand(path))
  return {
    expand,
    absolute,
    exists: (path) => existsSync(absolute(path)),
    text: (path) => readTextFile(absolute(path)),
    bytes: (path) => readBytes(absolute(path)),
    matching: (path, glob) => globSync(glob, { cwd: absolute(path), dot: true, expandDirectories: false }),
  }
}
