// What `explore` itself costs for each trial, and what playing two at once saves.
import { setTimeout as sleep } from 'node:timers/promises'
import type * as Library from '../src/index.ts'
import { client, DATABASE, PAIRS } from '../test/support/tools.ts'
import { milliseconds } from './load.ts'
import { atLeast, atMost, figure, table } from './report.ts'

const CLEAN_RUNS = 2
const REPEATS = 5

export async function exploration() {
  const { explore }: typeof Library = await import(new URL('../dist/index.js', import.meta.url).href)
  const migrate = (env: Library.TrialEnv) =>
    PAIRS['restores from a snapshot that was never taken'].tool(client(env), true)

  /** All but the time in which the tool runs: resetting, settling, summing up and comparing. */
  async function shareOfTrial() {
    let [inTool, trials] = [0, 0]
    async function timed(env: Library.TrialEnv) {
      const began = performance.now()
      await migrate(env).finally(() => (inTool += performance.now() - began))
    }
    const total = await milliseconds(async () => ({ trials } = await explore(DATABASE, timed)))
    return (total - inTool) / (trials + CLEAN_RUNS)
  }
  const waiting = (jobs: number) =>
    milliseconds(() => explore({ ...DATABASE, jobs }, (env) => sleep(200).then(() => migrate(env))))

  const row = table('explore', 'Measured', 'Goal')
  const shares = []
  for (let repeat = 0; repeat < REPEATS; repeat++) shares.push(await shareOfTrial())
  const median = shares.sort((a, b) => a - b)[Math.floor(REPEATS / 2)]
  row("The emulator's share of one trial of a migration", figure(median, ' ms'), atMost(median, 30, ' ms'))
  const gain = (await waiting(1)) / (await waiting(2))
  row('`--jobs 2`, for a tool that mostly waits', figure(gain, '× as fast'), atLeast(gain, 1.8, '×'))
}
