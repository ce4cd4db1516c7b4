// Puts plugin.ts where real Nomad can run it. Its copies share two files with the rig: a log of calls, and the faults.
import {
  closeSync,
  copyFileSync,
  mkdirSync,
  openSync,
  readSync,
  renameSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { fileURLToPath } from 'node:url'
import { build } from 'esbuild'
import type { CsiCall, Target } from '../parity/harness/target.ts'
import { parseExact } from '../support/exact-json.ts'
import { PLUGIN_COMMAND } from '../support/jobs.ts'

const beside = (name: string) => fileURLToPath(new URL(name, import.meta.url))

/** Builds the plugin as a program in `dir/bin`. */
export async function installPlugin(dir: string): Promise<Pick<Target, 'calls' | 'setFaults'>> {
  const [callLog, faultFile] = [`${dir}/calls.jsonl`, `${dir}/faults.json`]
  mkdirSync(`${dir}/bin`)
  await build({
    entryPoints: [beside('plugin.ts')],
    outfile: `${dir}/bin/plugin.mjs`,
    bundle: true,
    platform: 'node',
    format: 'esm',
    banner: { js: "const require = (await import('node:module')).createRequire(import.meta.url), __dirname = '.'" },
  })
  // Under tsx on a busy machine, a profile would take longer to start than Nomad waits for a plugin.
  await build({
    entryPoints: [beside('profile-plugin.ts')],
    outfile: `${dir}/bin/profile-plugin.mjs`,
    bundle: true,
    packages: 'external',
    platform: 'node',
    format: 'esm',
    // src/runtime/ finds the package's files two folders up, which holds from here too.
    define: { 'import.meta.url': JSON.stringify(import.meta.url) },
  })
  symlinkSync(beside('../../node_modules'), `${dir}/bin/node_modules`)
  copyFileSync(beside('csi.proto'), `${dir}/bin/csi.proto`)
  writeFileSync(callLog, '')
  writeFileSync(faultFile, '[]')
  const script = [
    '#!/bin/sh',
    `export CSI_CALLS='${callLog}' CSI_FAULTS='${faultFile}'`,
    `case "$CSI_SIM" in *'"profile"'*) exec '${process.execPath}' '${dir}/bin/profile-plugin.mjs' ;; esac`,
    `exec '${process.execPath}' '${dir}/bin/plugin.mjs'`,
  ]
  writeFileSync(`${dir}/bin/${PLUGIN_COMMAND}`, `${script.join('\n')}\n`, { mode: 0o755 })

  return {
    calls: callReader(callLog),
    async setFaults(faults) {
      writeFileSync(`${faultFile}.new`, JSON.stringify(faults))
      renameSync(`${faultFile}.new`, faultFile) // no plugin may read half of it
    },
  }
}

/** Reads each line of the log once, however often it is asked. */
function callReader(callLog: string): () => CsiCall[] {
  const calls: CsiCall[] = []
  let position = 0
  return () => {
    const fresh = Buffer.alloc(statSync(callLog).size - position)
    const descriptor = openSync(callLog, 'r')
    readSync(descriptor, fresh, { position })
    closeSync(descriptor)
    // A plugin may be in the middle of a line.
    position += fresh.lastIndexOf('\n') + 1
    calls.push(...fresh.toString().split('\n').slice(0, -1).map(parseExact))
    return calls
  }
}
