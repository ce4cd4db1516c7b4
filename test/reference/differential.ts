// Usage: tsx test/reference/differential.ts [--seed N] [--operations N] [--shrink SECONDS] [SET…]. Plays generated
// histories on real Nomad and on the emulator, and prints each that differs in its shortest form. What it finds belongs
// in a scenario. A set is a file in histories/sets/, unless its name starts with `_`.
import { readdirSync } from 'node:fs'
import { parseArgs } from 'node:util'
import fc from 'fast-check'
import { startEmulator } from '../parity/harness/emulator.ts'
import { stringifyExact } from '../support/exact-json.ts'
import { startCluster } from './cluster.ts'
import type { OperationSet } from './histories/history.ts'
import { play, type Failure } from './histories/play.ts'
import { shrink } from './histories/shrink.ts'

const SETS = new URL('histories/sets/', import.meta.url)
const SHOWN_FAULTS = 6

const { values, positionals } = parseArgs({
  options: {
    seed: { type: 'string', default: '1' },
    operations: { type: 'string', default: '1000' },
    shrink: { type: 'string', default: '60' },
  },
  allowPositionals: true,
})
const [firstSeed, wanted, shrinkSeconds] = (['seed', 'operations', 'shrink'] as const).map((name) => {
  if (!/^\d+$/.test(values[name])) throw new Error(`--${name} takes a whole number, not "${values[name]}"`)
  return Number(values[name])
})

const known = readdirSync(SETS).flatMap((file) => /^[^_].*(?=\.ts$)/.exec(file) ?? [])
const unknown = positionals.find((name) => !known.includes(name))
if (unknown) throw new Error(`no set is named ${unknown}; there are ${known.join(', ')}`)

function report(title: string, { history, faults }: Failure): void {
  console.log([title, ...history.map(stringifyExact), ...faults.slice(0, SHOWN_FAULTS)].join('\n  '))
  process.exitCode = 1
}

/** Each history has a seed of its own, so `--seed N --operations 1` plays that one alone. */
async function compare(name: string): Promise<void> {
  const set: OperationSet = (await import(new URL(`${name}.ts`, SETS).href)).default
  const emulator = await startEmulator(set.needs)
  const cluster = await startCluster(set.needs)
  const playOnBoth = (history: unknown[]) => play(set, [cluster, emulator], history)
  let [operations, histories, differing] = [0, 0, 0]
  async function playUntilEnough(): Promise<void> {
    while (operations < wanted) {
      const seed = firstSeed + histories++
      const failure = await playOnBoth(fc.sample(set.operation, { seed, numRuns: set.length, unbiased: true }))
      operations += failure?.history.length ?? set.length
      if (!failure) continue
      differing++
      report(`${name} --seed ${seed}`, await shrink(failure, playOnBoth, Date.now() + shrinkSeconds * 1000))
    }
  }
  try {
    await Promise.all(
      Array.from({ length: Math.min(set.atOnce ?? 1, Math.ceil(wanted / set.length)) }, playUntilEnough),
    )
  } finally {
    console.log(`${name}: ${operations} operations in ${histories} histories, of which ${differing} differ`)
    await Promise.all([cluster.close(), emulator.close()])
  }
}

for (const name of positionals.length > 0 ? positionals : known) await compare(name)
