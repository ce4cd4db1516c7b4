// Finds the variable files that lie beside a job.
import { existsSync, readdirSync, statSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { groupBy, memoised } from '../../lang/collections.ts'
import { outlineOf } from '../../lang/hcl/outline.ts'
import { isTerraform } from '../../world/scenario/file-kinds.ts'
import { readTextFile } from '../../world/scenario/text-file.ts'
import { isUnder } from './disk.ts'
import type { FoundFiles } from './find.ts'
import { declaredNames } from './job-variables.ts'
import { headOrNothing } from './other-tools.ts'
import type { Source } from './source.ts'

/** The variable files for one run of a job. A later one beats an earlier one. */
export interface Variant {
  files: Source[]
  /** The one that the other runs lack. */
  name?: string
}

const NAMED_FOR_VARIABLES = /(^|[._-])(\w*vars|var|variables|values)([._-]|$)/i

const OTHER_LANGUAGE = /\.(ya?ml|toml|ini|md|sh|env|[jt]s|go|py)$/
/** A file with such a name shows what to write, and is not meant to be used. */
const EXAMPLE = /\.(example|sample|dist|bak|orig|tpl|tmpl|j2)$|~$/i

const isNamedForVariables = (file: string): boolean => NAMED_FOR_VARIABLES.test(basename(file))
const namesIn = ({ outline }: Source): string[] => outline().map(({ key }) => key)
const stemOf = (file: string): string =>
  basename(file)
    .replace(/[_-](vars?|variables)(?=\.|$)/i, '')
    .replace(/\..*/s, '')

/** Whether the variable file is named after the job, and so is meant for it alone. */
export function belongsTo(job: Source, { file }: Source): boolean {
  return stemOf(file) === stemOf(job.file) && isNamedForVariables(file)
}

/**
 * Gives the runs of a job: one, or one for each of several files that set the same variable, as environments do.
 * `given` are the files of `--var-file`.
 */
export function variantFinder(found: FoundFiles, given: readonly Source[]): (job: Source) => Variant[] {
  const filesIn = candidateFinder(found)
  return (job) => {
    const declared = declaredNames(job)
    if (declared.size === 0) return [{ files: [] }]
    const setsSome = (source: Source): boolean => namesIn(source).some((name) => declared.has(name))
    const setsOnly = (source: Source): boolean => namesIn(source).every((name) => declared.has(name))
    const fits = (source: Source): boolean =>
      belongsTo(job, source) || (setsSome(source) && (isNamedForVariables(source.file) || setsOnly(source)))
    const inFolder = filesIn(dirname(job.file))
    const [shared = [], own = []] = [undefined, stemOf(job.file)].map((stem) => inFolder.get(stem)?.filter(fits))
    const alternatives = [...alternativesAmong(shared, declared), ...alternativesAmong(own, declared)]
    const common = [...shared, ...own].filter((file) => !alternatives.includes(file))
    if (alternatives.length === 0 || given.some(setsSome)) return [{ files: [...common, ...given] }]
    return alternatives.map((each) => ({ files: [...common, each, ...given], name: each.file }))
  }
}

/** The files that set a variable which another of them sets too. */
function alternativesAmong(files: Source[], declared: ReadonlySet<string>): Source[] {
  const setters = groupBy(
    files.flatMap((file) => [...new Set(namesIn(file))]),
    (name) => name,
  )
  return files.filter((file) => namesIn(file).some((name) => declared.has(name) && setters.get(name)?.[1]))
}

/** Gives the files of a folder that may hold variables: by the stem of the job that they are named after, or under none. */
function candidateFinder({
  ours,
  others,
  links,
  roots,
  namedFiles,
}: FoundFiles): (folder: string) => Map<string | undefined, Source[]> {
  const unlisted = [...new Set([...namedFiles].map((file) => dirname(file)))].flatMap((folder) =>
    readdirSync(folder).map((name) => join(folder, name)),
  )
  const ofKind = (wanted: string): string[] => ours.filter(({ kind }) => kind === wanted).map(({ file }) => file)
  const jobs = [...ofKind('job'), ...unlisted.filter((file) => /\.nomad(\.hcl)?$/.test(file))]
  const jobStems = new Set(jobs.map((file) => join(dirname(file), stemOf(file))))
  const isNamedAfterJob = (file: string): boolean => jobStems.has(join(dirname(file), stemOf(file)))
  const isCandidate = (file: string): boolean =>
    !OTHER_LANGUAGE.test(file) &&
    !EXAMPLE.test(file) &&
    (!isTerraform(file) || (/\.tfvars$/.test(file) && isNamedAfterJob(file)))
  // A file that sets only `name` looks like a namespace's spec too.
  const candidates = new Set([...others, ...links, ...ofKind('namespace'), ...unlisted].filter(isCandidate))
  const byFolder = groupBy(candidates, (file) => dirname(file))
  const isReadable = (file: string): boolean => existsSync(file) && statSync(file).isFile() && isUnder(roots, file)
  return memoised((folder: string) =>
    groupBy(byFolder.get(folder)?.filter(isReadable).flatMap(variableFileOf) ?? [], ({ file }) =>
      isNamedAfterJob(file) ? stemOf(file) : undefined,
    ),
  )
}

/** The file is told by its start. If the whole cannot be read, that is an error for the job that takes it. */
function variableFileOf(file: string): Source[] {
  const head = headOrNothing(file)
  if (!/^[ \t{]*"?[\w-]+"?\s*[=:]/m.test(head)) return []
  const entries = outlineOf(head)
  const source = {
    file,
    outline: () => entries,
    get text() {
      return readTextFile(file)
    },
  }
  return entries.length > 0 && entries.every(({ labels }) => labels.length === 0) ? [source] : []
}
