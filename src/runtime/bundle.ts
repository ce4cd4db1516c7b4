// Loads the built server. It is one file, and V8's bytecode for it is kept beside it, since finding and compiling the
// source would be half of a start. V8 hardly checks bytecode: it takes that of another release of Node, of an edited
// source or from a damaged file, and may then crash. So the file ends in a checksum over all three.
import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { Script } from 'node:vm'
import { crc32 } from 'node:zlib'
import { packageFile } from './package-files.ts'

/** The bundle is one function of the type `Wrapped`, in ASCII. */
export const BUNDLE_FILE = 'dist/server/bundle.js'

const CHECKSUM_BYTES = 4

type Wrapped<Exports> = (module: { exports?: Exports }, require: NodeJS.Require, filename: string) => void

/** `saveBytecode` keeps that of every function that has run so far. */
export function loadBundle<Exports>(): { exports: Exports; saveBytecode(): void } {
  const filename = packageFile(BUNDLE_FILE)
  const bytecodeFile = filename.replace(/js$/, 'bytecode')
  const source = readFileSync(filename)
  const saved = existsSync(bytecodeFile) ? readFileSync(bytecodeFile) : Buffer.alloc(0)
  const bytecode = saved.subarray(0, -CHECKSUM_BYTES)
  const isSound = checksumOf(source, bytecode).equals(saved.subarray(-CHECKSUM_BYTES))
  const script = new Script(source.toString('latin1'), { filename, cachedData: isSound ? bytecode : undefined })
  const module: { exports?: Exports } = {}
  ;(script.runInThisContext() as Wrapped<Exports>)(module, createRequire(filename), filename)
  return {
    exports: module.exports as Exports,
    saveBytecode() {
      const made = script.createCachedData()
      writeFileSync(bytecodeFile, Buffer.concat([made, checksumOf(source, made)]))
    },
  }
}

function checksumOf(source: Buffer, bytecode: Buffer): Buffer {
  // Two builds of one release may differ in their options, or in their patches and so in their size.
  const { versions, platform, arch, config, execPath } = process
  const runtime = JSON.stringify([versions, platform, arch, config, statSync(execPath).size])
  const checksum = Buffer.alloc(CHECKSUM_BYTES)
  checksum.writeUInt32BE(crc32(bytecode, crc32(source, crc32(runtime))))
  return checksum
}
