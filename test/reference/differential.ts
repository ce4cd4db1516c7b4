// Usage: tsx test/reference/differential.ts [--seed N] [--rounds N]. Sends the same generated requests to real Nomad
// and to the emulator, and prints each round up to its first difference. What it finds belongs in a scenario.
import { parseArgs } from 'node:util'
import fc from 'fast-check'
import { faults } from '../parity/harness/compare.ts'
import { startEmulator } from '../parity/harness/emulator.ts'
import { Session } from '../parity/harness/session.ts'
import { stringifyExact } from '../support/exact-json.ts'
import { startCluster } from './cluster.ts'
import { requestIn } from './generated-requests.ts'

const REQUESTS_PER_ROUND = 25

const { values } = parseArgs({
  options: { seed: { type: 'string', default: '1' }, rounds: { type: 'string', default: '100' } },
})
const targets = await Promise.all([startCluster(), startEmulator()])
const sessions = await Promise.all(targets.map((target) => Session.open(target, { calls: true })))

/** Each round has a namespace and names of its own, so that one difference does not spoil the rest. */
async function playRound(scope: string, seed: number): Promise<string[]> {
  await Promise.all(sessions.map((session) => session.call('PUT /v1/namespace', { Name: scope })))
  const history = []
  for (const { line, ...options } of fc.sample(requestIn(scope), { seed, numRuns: REQUESTS_PER_ROUND })) {
    const [{ status }] = await Promise.all(sessions.map((session) => session.step(scope, line, options)))
    history.push(`${status} ${line} ${stringifyExact(options)}`)
    const [real, emulated] = sessions.map(({ steps }) => steps[steps.length - 1])
    const found = faults(real.entry, emulated)
    if (found.length > 0) return [...history, ...found]
  }
  return []
}

let differing = 0
try {
  for (let round = 0; round < Number(values.rounds); round++) {
    const report = await playRound(`r${round}`, Number(values.seed) * 1_000_000 + round)
    if (report.length === 0) continue
    console.log(`${report.join('\n')}\n`)
    differing++
  }
} finally {
  await Promise.all(targets.map((target) => target.close()))
}
console.log(`${sessions[0].steps.length} requests; ${differing} of ${values.rounds} rounds differ`)
process.exitCode = differing > 0 ? 1 : 0
