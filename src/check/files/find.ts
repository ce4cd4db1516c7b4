// Finds the files under the given paths, and sorts them by their kind.
import { realpathSync, statSync } from 'node:fs'
import { basename, dirname, normalize, relative, resolve } from 'node:path'
import { InputError } from '../../lang/input-error.ts'
import { isTerraform, kindOfFile, NOMAD_NAME, type FileKind } from '../../world/scenario/file-kinds.ts'
import { filesIn, gitIgnored, patternsIn, type Filter, type Found } from '../../world/scenario/folders.ts'
import { reading } from '../../world/scenario/text-file.ts'
import type { Verdict } from '../verdict.ts'

export interface FoundFiles {
  ours: { file: string; kind: FileKind }[]
  others: string[]
  links: string[]
  /** The folders that were given, and those of the files that were. A job's `file()` stays within them. */
  roots: string[]
  /** The files that were given by name. What lies beside them has not been listed. */
  namedFiles: Set<string>
}

const MOST_NAMED = 10

/** Throws an `InputError` for a path that does not exist. */
export function findFiles(paths: readonly string[], excludes: readonly string[], verdict: Verdict): FoundFiles {
  const found: FoundFiles = { ours: [], others: [], links: [], roots: [], namedFiles: new Set() }
  const seen = new Set<string>()
  let ignored = 0

  function sort(file: string): void {
    try {
      const kind = kindOfFile(file)
      if (kind) found.ours.push({ file, kind })
      else found.others.push(file)
    } catch (error) {
      if (!(error instanceof InputError)) throw error
      unreadable(file, error.message)
    }
  }

  function unreadable(path: string, reason: string): void {
    if (NOMAD_NAME.test(path)) verdict.cannotJudge(path, reason)
    else verdict.skip(reason)
  }

  for (const path of paths.map((each) => normalize(each))) {
    const stats = reading(path, () => statSync(path))
    const root = stats.isDirectory() ? path : dirname(path)
    if (!stats.isDirectory() && !stats.isFile()) throw new InputError(`cannot read ${path}: it is no file or folder`)
    found.roots.push(root)
    const isExcluded = excluded(excludes, root)
    const isIgnored = gitIgnored(root)
    const real = realpathSync(path)
    const entries: Iterable<Found> = stats.isFile()
      ? [{ kind: isExcluded(path) ? 'ignored' : 'file', path }]
      : filesIn(path, (each) => isExcluded(each) || isIgnored(each))
    if (stats.isFile()) found.namedFiles.add(path)
    for (const entry of entries) {
      // Paths may overlap, or be spelled in several ways.
      const identity = paths.length > 1 && resolve(real, relative(path, entry.path))
      if (identity && seen.has(identity)) continue
      if (identity) seen.add(identity)
      if (entry.kind === 'file') sort(entry.path)
      else if (entry.kind === 'unreadable') unreadable(entry.path, entry.reason)
      else if (entry.kind === 'link') found.links.push(entry.path)
      else ignored++
    }
  }
  if (ignored > 0)
    verdict.skip(`${ignored} ${ignored === 1 ? 'file or folder' : 'files or folders'} ignored or excluded`)
  return found
}

/** Counts the files that were not used, and names those that are likeliest to have been meant for Nomad. */
export function reportSkipped({ others, links }: FoundFiles, used: ReadonlySet<string>, verdict: Verdict): void {
  const unused = (files: string[]): string[] => files.filter((file) => !used.has(file))
  const kinds = {
    'of Terraform': others.filter(isTerraform),
    'not for Nomad to run or apply': unused(others).filter((file) => !isTerraform(file)),
    'linked or special, and not followed': unused(links),
  }
  for (const [why, files] of Object.entries(kinds)) {
    if (files.length === 0) continue
    const named = (
      files.length > MOST_NAMED
        ? files.filter((file) => NOMAD_NAME.test(basename(file)) && !file.endsWith('.lock.hcl'))
        : files
    ).slice(0, MOST_NAMED)
    const names = named.length === 0 ? '' : `${named.length < files.length ? ', such as' : ':'} ${named.join(', ')}`
    verdict.skip(`${files.length} ${files.length === 1 ? 'file' : 'files'} ${why}${names}`)
  }
}

/** A pattern counts from the working folder, and from the folder that is checked. */
function excluded(excludes: readonly string[], root: string): Filter {
  if (excludes.length === 0) return () => false
  const patterns = excludes
    .flatMap(withoutBraces)
    .map((glob) =>
      glob.startsWith(`${resolve(root)}/`) ? glob.slice(resolve(root).length) : glob.replace(/^\.\//, '/'),
    )
    .join('\n')
  const tests = ['.', root].map((folder) => patternsIn(folder, patterns))
  return (path) => tests.some((says) => says(path))
}

/** A glob may have choices in braces, which a .gitignore may not. */
function withoutBraces(glob: string): string[] {
  const [, before, choices, after] = /^(.*?)\{([^{}]*,[^{}]*)\}(.*)$/.exec(glob) ?? []
  return choices?.split(',').flatMap((choice) => withoutBraces(`${before}${choice}${after}`)) ?? [glob]
}
