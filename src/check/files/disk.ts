// The disk as a job's `file()` and its kin see it: only what lies under the paths that are checked.
import { existsSync, realpathSync, statSync } from 'node:fs'
import { dirname, resolve, sep } from 'node:path'
import { globSync } from 'tinyglobby'
import type { Files } from '../../lang/hcl2/functions/files.ts'
import { InputError } from '../../lang/input-error.ts'
import { ancestorsOf, gitIgnored } from '../../world/scenario/folders.ts'
import { readBytes, readTextFile } from '../../world/scenario/text-file.ts'

export interface Disk extends Files {
  /** Why the job could not have a file that it may well have where it is run. */
  doubt?: string
}

/** Nomad reads relative to where it is run, which may be the job's folder or any above it. */
export function diskOf(jobFile: string, givenRoots: readonly string[]): Disk {
  const bases = (): string[] => [...ancestorsOf(realpathSync(dirname(jobFile))).filter(isInside), process.cwd()]
  const isInside = (path: string): boolean => {
    const real = realpathSync(ancestorsOf(path).find((each) => existsSync(each)) ?? path)
    return givenRoots.some((root) => `${real}${sep}`.startsWith(resolve(realpathSync(root), '_').slice(0, -1)))
  }

  function absolute(path: string): string {
    const candidates = bases().map((base) => resolve(base, path))
    const [first = path] = candidates
    return candidates.find((each) => isInside(each) && existsSync(each)) ?? first
  }

  function doubt(why: string): never {
    disk.doubt ??= why
    throw new InputError(why)
  }

  function confined(path: string): string {
    const found = absolute(path)
    if (path.startsWith('~') || !isInside(found)) doubt(`it reads ${path}, which is outside the paths that are checked`)
    return found
  }

  function readable(path: string): string {
    const found = confined(path)
    if (existsSync(found) && statSync(found).isFile()) return found
    if (gitIgnored(bases().at(-2) ?? '.')(found)) doubt(`it reads ${path}, which Git ignores and which is not there`)
    throw new InputError(`there is no file ${path} beside the job, or in a folder above it`)
  }

  const disk: Disk = {
    expand: (path) => path,
    absolute,
    exists: (path) => existsSync(confined(path)),
    text: (path) => readTextFile(readable(path)),
    bytes: (path) => readBytes(readable(path)),
    matching(path, glob) {
      const folder = confined(path)
      if (/^\/|\.\./.test(glob)) doubt(`it lists ${glob}, which may be outside the paths that are checked`)
      const found = globSync(glob, { cwd: folder, dot: true, expandDirectories: false, followSymbolicLinks: false })
      return found.filter((file) => isInside(resolve(folder, file)))
    },
  }
  return disk
}
