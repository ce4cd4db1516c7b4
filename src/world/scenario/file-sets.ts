// Where a scenario takes a file it takes a folder or a glob too, which stands for the files of the right kind in it.
import { statSync } from 'node:fs'
import { isAbsolute, join, relative } from 'node:path'
import { globSync, isDynamicPattern } from 'tinyglobby'
import { compareBytes } from '../../lang/go-text.ts'
import { InputError } from '../../lang/input-error.ts'
import { kindOfFile, type FileKind } from './file-kinds.ts'
import { filesIn } from './folders.ts'

/** An entry for one of the files of a folder or a glob. It shares its other keys with the rest. */
export type OneOfSet<Entry> = Entry & { isOneOfSet?: boolean }

/** The names are relative to `folder`, as `name` is. Nothing, if `name` is that of one file. Throws an `InputError`. */
export function filesNamedBy(name: string, folder: string, kinds: [FileKind, ...FileKind[]]): string[] | undefined {
  const pathOf = (file: string): string => (isAbsolute(file) ? file : join(folder, file))
  const stats = statsOf(pathOf(name))
  if (stats ? !stats.isDirectory() : !isDynamicPattern(name)) return undefined
  const files = stats
    ? [...filesIn(pathOf(name))].flatMap(({ kind, path }) =>
        kind === 'file' ? join(name, relative(pathOf(name), path)) : [],
      )
    : globSync(name, { cwd: folder, followSymbolicLinks: false }).sort(compareBytes)
  const found = files.filter((file) => kinds.some((kind) => kind === kindOfFile(pathOf(file))))
  if (found.length === 0) throw new InputError(`found no ${kinds[0]} file in ${pathOf(name)}`)
  return found
}

/** What keeps a path from being looked at is told when it is read. */
function statsOf(path: string): ReturnType<typeof statSync> {
  try {
    return statSync(path)
  } catch {
    return undefined
  }
}
