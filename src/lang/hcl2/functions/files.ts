import { posix } from 'node:path'
import type { HclFunction } from '../scope.ts'
import { sequence, type Value } from '../values.ts'
import { fail, fixed, text, type Functions } from './define.ts'

/** The disk, as a job file sees it. Each method throws an `InputError` for what it cannot do. */
export interface Files {
  /** With `~` taken for the home folder. */
  expand(path: string): string
  absolute(path: string): string
  exists(path: string): boolean
  text(path: string): string
  bytes(path: string): Buffer
  matching(folder: string, glob: string): string[]
}

/** Without `files` each of these fails, even one that only looks at a path's text. */
export function fileFunctions(files: Files | undefined): Functions {
  const disk = (): Files => files ?? fail('filesystem function disabled')
  const ofPath = (run: (disk: Files, path: string) => Value): HclFunction =>
    fixed([text('path')], (path) => run(disk(), path))
  return {
    abspath: ofPath((disk, path) => disk.absolute(path)),
    basename: ofPath((_, path) => posix.basename(path) || (path ? '/' : '.')),
    dirname: ofPath((_, path) => posix.join(path.slice(0, path.lastIndexOf('/') + 1), '.')),
    file: ofPath((disk, path) => disk.text(path)),
    filebase64: ofPath((disk, path) => disk.bytes(path).toString('base64')),
    fileexists: ofPath((disk, path) => disk.exists(path)),
    fileset: fixed([text('path'), text('pattern')], (path, glob) => sequence('set', disk().matching(path, glob))),
    pathexpand: ofPath((disk, path) => disk.expand(path)),
  }
}
