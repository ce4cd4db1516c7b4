// Where a job's variables get their values: flags, the variable files beside it, and the environment.
import { readdirSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { assignmentOf, type Given, type Variable } from '../../domain/jobs/file/variables.ts'
import { Budget } from '../../lang/budget.ts'
import { groupBy, memoised } from '../../lang/collections.ts'
import { withKey } from '../../lang/hcl/outline.ts'
import { attributesOf } from '../../lang/hcl2/body.ts'
import { parseHcl2 } from '../../lang/hcl2/parse.ts'
import type { Attribute } from '../../lang/hcl2/syntax.ts'
import type { Type } from '../../lang/hcl2/types.ts'
import { mapping, sequence, wholeNumber, type Value } from '../../lang/hcl2/values.ts'
import { InputError } from '../../lang/input-error.ts'
import { isTerraform } from '../../world/scenario/file-kinds.ts'
import { readTextFile } from '../../world/scenario/text-file.ts'
import { sourceOf, type Source } from './source.ts'
import type { Survey } from './survey.ts'

/** As `nomad job run` takes them. */
export interface VariableOptions {
  vars: ReadonlyMap<string, string>
  varFiles: readonly Source[]
  env: NodeJS.ProcessEnv
}

/** The variable files for one run of a job. A later one beats an earlier one. */
export interface Variant {
  files: Source[]
  /** The one that the other runs lack. */
  name?: string
}

const NAMED_FOR_VARIABLES = /(^|[._-])(vars?|variables|values)([._-]|$)/i
const MAY_HOLD_VARIABLES = /\.hcl$/i

export function declaredNames({ outline }: Source): Set<string> {
  return new Set(
    withKey(outline(), 'variable', 'variables').flatMap(({ labels, entries = [] }) =>
      labels.length > 0 ? labels : entries.map(({ key }) => key),
    ),
  )
}

const stemOf = (file: string): string =>
  basename(file)
    .replace(/[_-](vars?|variables)(?=\.|$)/i, '')
    .replace(/\..*/s, '')

/** Whether the variable file is named after the job, and so is meant for it alone. */
export function belongsTo(job: Source, { file }: Source): boolean {
  return stemOf(file) === stemOf(job.file) && NAMED_FOR_VARIABLES.test(basename(file))
}

/** Gives the runs of a job: one, or one for each of several files that set the same variable, as environments do. */
export function variantFinder(
  { ours, others, singles }: Survey,
  { varFiles }: VariableOptions,
): (job: Source) => Variant[] {
  const isCandidate = (file: string): boolean =>
    !isTerraform(file) &&
    !/\.(ya?ml|md|sh|env|[jt]s|go|py)$/.test(file) &&
    (NAMED_FOR_VARIABLES.test(basename(file)) || MAY_HOLD_VARIABLES.test(file))
  const besideSingles = [...new Set([...singles].map((file) => dirname(file)))].flatMap((folder) =>
    readdirSync(folder, { withFileTypes: true }).flatMap((entry) => (entry.isFile() ? join(folder, entry.name) : [])),
  )
  const loose = ours.filter(({ kind }) => kind === 'namespace').map(({ file }) => file)
  const byFolder = groupBy(new Set([...others, ...loose, ...besideSingles].filter(isCandidate)), (file) =>
    dirname(file),
  )
  const jobStems = new Set(
    [
      ...ours.filter(({ kind }) => kind === 'job').map(({ file }) => file),
      ...besideSingles.filter((file) => /\.nomad(\.hcl)?$/.test(file)),
    ].map((file) => join(dirname(file), stemOf(file))),
  )
  /** By the stem of the job that they are named after, or under none. */
  const filesIn = memoised((folder: string) =>
    groupBy(byFolder.get(folder)?.flatMap(readQuietly) ?? [], ({ file }) =>
      jobStems.has(join(folder, stemOf(file))) ? stemOf(file) : undefined,
    ),
  )

  return (job) => {
    const declared = declaredNames(job)
    if (declared.size === 0) return [{ files: [] }]
    const namesIn = ({ outline }: Source): string[] => outline().map(({ key }) => key)
    const sets = (source: Source): boolean => namesIn(source).some((name) => declared.has(name))
    const fits = (source: Source): boolean =>
      source.outline().every(({ labels }) => labels.length === 0) &&
      (belongsTo(job, source) ||
        (sets(source) &&
          (NAMED_FOR_VARIABLES.test(basename(source.file)) || namesIn(source).every((name) => declared.has(name)))))
    const inFolder = filesIn(dirname(job.file))
    const [shared = [], own = []] = [undefined, stemOf(job.file)].map((stem) => inFolder.get(stem)?.filter(fits))
    const rivalsAmong = (files: Source[]): Source[] => {
      const setters = groupBy(
        files.flatMap((file) => [...new Set(namesIn(file))].map((name) => ({ name, file }))),
        ({ name }) => name,
      )
      return files.filter((file) => namesIn(file).some((name) => declared.has(name) && setters.get(name)?.[1]))
    }
    const rivals = [...rivalsAmong(shared), ...rivalsAmong(own)]
    const common = [...shared, ...own].filter((file) => !rivals.includes(file))
    if (rivals.length === 0 || varFiles.some(sets)) return [{ files: [...common, ...varFiles] }]
    return rivals.map((rival) => ({ files: [...common, rival, ...varFiles], name: rival.file }))
  }
}

function readQuietly(file: string): Source[] {
  try {
    return [sourceOf(file, readTextFile(file))]
  } catch (error) {
    if (error instanceof InputError) return []
    throw error
  }
}

/** Throws a `Diagnostic`. */
export function assignmentsIn({ file, text }: Pick<Source, 'file' | 'text'>): Attribute[] {
  return attributesOf(parseHcl2({ name: file, text }, new Budget('the variable file')))
}

/** A flag beats a file, and a file the environment. Throws a `Diagnostic`. */
export function givenBy({ files }: Variant, { vars, env }: VariableOptions): Given {
  const scope = { budget: new Budget('the variables') }
  const inFiles = new Map(files.flatMap(assignmentsIn).map(({ name, value }) => [name.text, value]))
  return ({ name: { text: name }, type }) => {
    const inFile = vars.has(name) ? undefined : inFiles.get(name)
    if (inFile) return assignmentOf(inFile, scope)
    const text = vars.get(name) ?? env[`NOMAD_VAR_${name}`]
    if (text === undefined) return undefined
    const file = vars.has(name) ? `--var ${name}` : `NOMAD_VAR_${name}`
    if (typeof type === 'string') return { value: text, range: { file: { name: file, text }, start: 0, end: 0 } }
    const [written] = assignmentsIn({ file, text: `value = ${text}` })
    return written && assignmentOf(written.value, scope)
  }
}

/** A value for a variable that has none. What differs between the two `tries` depends on the variable. */
export function madeUp({ name, type }: Variable, attempt: 0 | 1): ReturnType<Given> {
  const valueOf = (of: Type, nth: number): Value => {
    if (of === 'number') return wholeNumber(100 + nth)
    if (of === 'bool') return nth > 0
    if (typeof of === 'string') return `\${unset${nth}}`
    if (of.kind === 'tuple')
      return sequence(
        'tuple',
        of.items.map((item) => valueOf(item, nth)),
      )
    if (of.kind === 'object')
      return mapping(
        'object',
        [...of.fields].map(([key, field]) => [key, valueOf(field, nth)]),
      )
    const item = valueOf(of.of, nth)
    return of.kind === 'map' ? mapping('object', [[`unset${nth}`, item]]) : sequence('tuple', [item])
  }
  return { value: valueOf(type, attempt), range: name.range }
}
