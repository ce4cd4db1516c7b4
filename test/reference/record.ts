// Usage: npm run record -- [--check] [NAME…]. Runs each scenario on a fresh real Nomad and writes its recording.
// With --check it writes nothing, and reports where Nomad's answers differ from the recording.
import { parseArgs } from 'node:util'
import { differences } from '../parity/harness/compare.ts'
import { loadScenario, readRecording, scenarioNames, writeRecording } from '../parity/harness/files.ts'
import { Session } from '../parity/harness/session.ts'
import { startCluster } from './cluster.ts'

const { values, positionals } = parseArgs({ options: { check: { type: 'boolean' } }, allowPositionals: true })

async function record(name: string) {
  const { needs, run } = await loadScenario(name)
  const cluster = await startCluster(needs)
  try {
    const session = await Session.open(cluster, needs)
    await run(session)
    return session.steps.map(({ entry }) => entry)
  } finally {
    await cluster.close()
  }
}

for (const name of scenarioNames(positionals)) {
  try {
    const entries = await record(name)
    if (values.check) {
      const recorded = readRecording(name)
      const changes = entries.flatMap((entry, at) =>
        differences({ ...recorded[at], request: entry.request }, entry).map((change) => `${entry.step}: ${change}`),
      )
      if (changes.length) throw new Error(`the recording is not steady:\n${changes.join('\n')}`)
    } else {
      writeRecording(name, entries)
    }
    console.log(`${name}: ${entries.length} steps`)
  } catch (error) {
    console.error(`${name}:`, error)
    process.exitCode = 1
  }
}
