// Usage: npm run record -- [--check] [--jobs N] [NAME…]. Runs each scenario on a fresh real Nomad, N at a time, and
// writes its recording. With --check it writes nothing, and reports where Nomad's answers differ from the recording.
import { parseArgs } from 'node:util'
import { differences } from '../parity/harness/compare.ts'
import { loadScenario, readRecording, scenarioNames, writeRecording } from '../parity/harness/files.ts'
import { IndexOrder } from '../parity/harness/index-order.ts'
import { withoutIndexes } from '../parity/harness/indexes.ts'
import { Session, type Step } from '../parity/harness/session.ts'
import { startCluster } from './cluster.ts'

const { values, positionals } = parseArgs({
  options: { check: { type: 'boolean' }, jobs: { type: 'string', default: '3' } },
  allowPositionals: true,
})
if (!/^[1-9]\d*$/.test(values.jobs)) throw new Error(`--jobs takes a number of clusters, not "${values.jobs}"`)

async function play(name: string): Promise<Step[]> {
  const { needs, run } = await loadScenario(name)
  const cluster = await startCluster(needs)
  try {
    const session = await Session.open(cluster, needs)
    await run(session)
    return session.steps
  } finally {
    await cluster.close()
  }
}

function check(name: string, steps: Step[]): void {
  const recorded = readRecording(name)
  const order = new IndexOrder()
  const changes = steps.flatMap((step, at) => {
    const { entry } = step
    const found = differences(withoutIndexes({ ...recorded[at], request: entry.request }), withoutIndexes(entry))
    return [...found, ...order.faults(recorded[at] ?? {}, step)].map((change) => `${entry.step}: ${change}`)
  })
  if (changes.length) throw new Error(`the recording is not steady:\n${changes.join('\n')}`)
}

async function record(name: string): Promise<void> {
  try {
    const steps = await play(name)
    const entries = steps.map(({ entry }) => entry)
    if (values.check) check(name, steps)
    else writeRecording(name, entries)
    console.log(`${name}: ${steps.length} steps`)
  } catch (error) {
    console.error(`${name}:`, error)
    process.exitCode = 1
  }
}

// All the workers draw from one iterator, so each name is taken once.
const waiting = scenarioNames(positionals).values()
await Promise.all(
  Array.from({ length: Number(values.jobs) }, async () => {
    for (const name of waiting) await record(name)
  }),
)
