// The disk as a job's `file()` and its kin see it: only what lies under the paths that are checked.
import { existsSync, realpathSync, statSync } from 'node:fs'
import { dirname, resolve, sep } from 'node:path'
import { globSync } from 'tinyglobby'
import type { Files } from '../../lang/hcl2/functions/files.ts'
import { InputError } from '../../lang/input-error.ts'
import { ancestorsOf } from '../../world/scenario/folders.ts'
import { readBytes, readTextFile } from '../../world/scenario/text-file.ts'

/** Whether the path is under one of the roots once its links are followed. The path need not exist. */
export function isUnder(roots: readonly string[], path: string): boolean {
  const real = realpathSync(ancestorsOf(resolve(path)).find((each) => existsSync(each)) ?? path)
  return roots.some((root) => `${real}${sep}`.startsWith(resolve(realpathSync(root), '_').slice(0, -1)))
}

/** Nomad reads relative to where it is run, which may be the job's folder or any above it. */
export function diskOf(jobFile: string, roots: readonly string[]): Files {
  const isInside = (path: string): boolean => isUnder(roots, path)

  function absolute(path: string): string {
    const bases = [...ancestorsOf(realpathSync(dirname(jobFile))).filter(isInside), process.cwd()]
    const candidates = bases.map((base) => resolve(base, path))
    const [first = path] = candidates
    return candidates.find((each) => isInside(each) && existsSync(each)) ?? first
  }

  function confined(path: string): string {
    const found = absolute(path)
    if (path.startsWith('~') || !isInside(found)) throw outside(path)
    return found
  }

  function readable(path: string): string {
    const found = confined(path)
    if (existsSync(found) && statSync(found).isFile()) return found
    throw new InputError(`there is no file ${path} beside the job, or in a checked folder above it`)
  }

  return {
    expand: (path) => path,
    absolute,
    exists: (path) => existsSync(confined(path)),
    text: (path) => readTextFile(readable(path)),
    bytes: (path) => readBytes(readable(path)),
    matching(path, glob) {
      const folder = confined(path)
      if (/(^|[{,(|])\/|\.\./.test(glob)) throw outside(glob)
      const found = globSync(glob, { cwd: folder, dot: true, expandDirectories: false, followSymbolicLinks: false })
      return found.filter((file) => isInside(resolve(folder, file)))
    },
  }
}

function outside(path: string): InputError {
  return new InputError(`${path} is outside the paths that are checked`)
}
