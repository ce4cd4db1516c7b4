// Puts plugin.ts where real Nomad can run it. Its copies share two files with the rig: a log of calls, and the faults.
import { copyFileSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs'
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
  copyFileSync(beside('csi.proto'), `${dir}/bin/csi.proto`)
  writeFileSync(callLog, '')
  writeFileSync(faultFile, '[]')
  const command = `CSI_CALLS='${callLog}' CSI_FAULTS='${faultFile}' exec '${process.execPath}' '${dir}/bin/plugin.mjs'`
  writeFileSync(`${dir}/bin/${PLUGIN_COMMAND}`, `#!/bin/sh\n${command}\n`, { mode: 0o755 })

  return {
    calls: callReader(callLog),
    async setFaults(faults) {
      writeFileSync(`${faultFile}.new`, JSON.stringify(faults))
      renameSync(`${faultFile}.new`, faultFile) // no plugin may read half of it
    },
  }
}

/** Parses each line of the log once, however often it is asked. */
function callReader(callLog: string): () => CsiCall[] {
  const calls: CsiCall[] = []
  return () => {
    const newLines = readFileSync(callLog, 'utf8').split('\n').slice(calls.length, -1)
    calls.push(...newLines.map(parseExact))
    return calls
  }
}
