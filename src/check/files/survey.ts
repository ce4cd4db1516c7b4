// Finds the files under the given paths, and sorts them by their kind.
import { realpathSync, statSync } from 'node:fs'
import { dirname, normalize, relative, resolve } from 'node:path'
import { addTo } from '../../lang/collections.ts'
import { InputError } from '../../lang/input-error.ts'
import { isTerraform, kindOfFile, type FileKind } from '../../world/scenario/file-kinds.ts'
import { filesIn, gitIgnored, patternsIn, type Filter, type Found } from '../../world/scenario/folders.ts'
import { reading } from '../../world/scenario/text-file.ts'
import type { Verdict } from '../verdict.ts'

export interface Survey {
  ours: { file: string; kind: FileKind }[]
  others: string[]
  /** The folders that were given, and those of the files that were. A job's `file()` stays within them. */
  roots: string[]
  /** The files that were given by name. What lies beside them has not been listed. */
  singles: Set<string>
}

const OTHER = 'not for Nomad to run or apply'

/** Throws an `InputError` for a path that does not exist. */
export function survey(paths: readonly string[], excludes: readonly string[], verdict: Verdict): Survey {
  const found: Survey = { ours: [], others: [], roots: [], singles: new Set() }
  const counts = new Map<string, number>()
  const seen = new Set<string>()

  function sort(file: string): void {
    try {
      const kind = kindOfFile(file)
      if (kind) return void found.ours.push({ file, kind })
      found.others.push(file)
      addTo(counts, isTerraform(file) ? 'of Terraform' : OTHER)
    } catch (error) {
      if (!(error instanceof InputError)) throw error
      unreadable(file, error.message)
    }
  }

  function unreadable(path: string, reason: string): void {
    if (/\.(nomad|hcl)$/.test(path)) verdict.cannotJudge(path, reason)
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
    if (stats.isFile()) found.singles.add(path)
    for (const entry of entries) {
      // Paths may overlap, or be spelled in several ways.
      const identity = paths.length > 1 && resolve(real, relative(path, entry.path))
      if (identity && seen.size === seen.add(identity).size) continue
      if (entry.kind === 'file') sort(entry.path)
      else if (entry.kind === 'unreadable') unreadable(entry.path, entry.reason)
      else addTo(counts, entry.kind === 'link' ? 'linked or special, and not followed' : 'ignored or excluded')
    }
  }
  for (const [why, count] of counts) {
    const what = why.startsWith('ignored') ? ['file or folder', 'files or folders'] : ['file', 'files']
    verdict.skip(`${count} ${what[count === 1 ? 0 : 1]} ${why}`)
  }
  return found
}

/** A pattern counts from the working folder, and from the folder that is checked. */
function excluded(excludes: readonly string[], root: string): Filter {
  if (excludes.length === 0) return () => false
  const patterns = excludes
    .map((glob) =>
      glob.startsWith(`${resolve(root)}/`) ? glob.slice(resolve(root).length) : glob.replace(/^\.\//, '/'),
    )
    .join('\n')
  const tests = ['.', root].map((folder) => patternsIn(folder, patterns))
  return (path) => tests.some((says) => says(path))
}
