// Loads the built server. It is one file, and V8's bytecode for it is kept beside it, since finding and compiling the
// source would be half of a start. V8 passes over bytecode that another version of it wrote.
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { Script } from 'node:vm'
import { packageFile } from './package-files.ts'

/** It is one function of the type `Wrapped`, in ASCII. */
export const BUNDLE_FILE = 'dist/server/bundle.js'

type Wrapped<Exports> = (module: { exports?: Exports }, require: NodeJS.Require, filename: string) => void

/** `saveBytecode` keeps that of every function that has run so far. */
export function loadBundle<Exports>(): { exports: Exports; saveBytecode(): void } {
  const filename = packageFile(BUNDLE_FILE)
  const bytecodeFile = filename.replace(/js$/, 'bytecode')
  const cachedData = existsSync(bytecodeFile) ? readFileSync(bytecodeFile) : undefined
  const script = new Script(readFileSync(filename, 'latin1'), { filename, cachedData })
  const module: { exports?: Exports } = {}
  ;(script.runInThisContext() as Wrapped<Exports>)(module, createRequire(filename), filename)
  return {
    exports: module.exports as Exports,
    saveBytecode: () => writeFileSync(bytecodeFile, script.createCachedData()),
  }
}
