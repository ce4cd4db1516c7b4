// The files in a folder, as Git would see them.
import { existsSync, lstatSync, readdirSync } from 'node:fs'
import { dirname, join, relative, resolve, sep } from 'node:path'
import ignore, { type Ignore } from 'ignore'
import { memoised } from '../../lang/collections.ts'
import { compareBytes } from '../../lang/go-text.ts'
import { InputError } from '../../lang/input-error.ts'
import { readHead, reading } from './text-file.ts'

/** They hold other people's files, whether or not a .gitignore says so. */
const FOREIGN_FOLDERS = ['node_modules', '.terraform', '.terragrunt-cache']

export type Found =
  | { kind: 'file' | 'ignored' | 'link'; path: string }
  /** A folder that cannot be listed. */
  | { kind: 'unreadable'; path: string; reason: string }

/** Whether a path is left out. That of a folder ends in a slash. */
export type Filter = (path: string) => boolean

/** In the order of their names. Links are not followed, so that no loop is met and no file is met twice. */
export function* filesIn(folder: string, isLeftOut: Filter = gitIgnored(folder)): Iterable<Found> {
  let listed
  try {
    listed = reading(folder, () => readdirSync(folder, { withFileTypes: true }))
  } catch (error) {
    if (!(error instanceof InputError)) throw error
    yield { kind: 'unreadable', path: folder, reason: error.message }
    return
  }
  for (const entry of listed.sort((a, b) => compareBytes(a.name, b.name))) {
    if (entry.name === '.git') continue
    const path = join(folder, entry.name)
    const isFolder = entry.isDirectory()
    if (FOREIGN_FOLDERS.includes(entry.name) || isLeftOut(isFolder ? `${path}/` : path)) yield { kind: 'ignored', path }
    else if (isFolder) yield* filesIn(path, isLeftOut)
    else yield { kind: entry.isFile() ? 'file' : 'link', path }
  }
}

/** Patterns as in a .gitignore in `folder`. They say nothing of a path outside it. */
export function patternsIn(folder: string, patterns: string): (path: string) => boolean | undefined {
  const rules: Ignore = ignore.default({ ignorecase: false, allowRelativePaths: true }).add(patterns)
  return (path) => {
    const inside = relative(folder, path).replaceAll(sep, '/')
    if (inside === '' || /^\.\.(\/|$)/.test(inside)) return undefined
    const { ignored, unignored } = rules.test(path.endsWith('/') ? `${inside}/` : inside)
    return ignored || (unignored ? false : undefined)
  }
}

/** By the .gitignore files in `root`, and those above it in its repository unless they ignore `root` itself. */
export function gitIgnored(root: string): Filter {
  const start = resolve(root)
  const repository = ancestorsOf(start).find((folder) => existsSync(join(folder, '.git'))) ?? start
  const from = (top: string): Filter => {
    /** The nearest first. */
    const rulesOf = memoised((folder: string): ReturnType<typeof patternsIn>[] => {
      const outer = folder === top || folder === dirname(folder) ? [] : rulesOf(dirname(folder))
      const patterns = patternsOf(folder)
      return patterns ? [patternsIn(folder, patterns), ...outer] : outer
    })
    return (path) =>
      rulesOf(dirname(resolve(path))).reduce<boolean | undefined>((said, says) => said ?? says(path), undefined) ??
      false
  }
  const inRepository = from(repository)
  return repository !== start && inRepository(`${start}/`) ? from(start) : inRepository
}

/** As Git does, this passes over a .gitignore that is no plain file or cannot be read. */
function patternsOf(folder: string): string {
  try {
    const file = join(folder, '.gitignore')
    return lstatSync(file, { throwIfNoEntry: false })?.isFile() ? readHead(file) : ''
  } catch {
    return ''
  }
}

/** The folder itself comes first. */
export function ancestorsOf(folder: string): string[] {
  return folder === dirname(folder) ? [folder] : [folder, ...ancestorsOf(dirname(folder))]
}
