// The recordings were made with the rig's gRPC plugin behind real Nomad. Here the same plugin is behind the emulator.
import { spawn } from 'node:child_process'
import { existsSync } from 'node:fs'
import t, { type Test } from 'tap'
import { faults } from '../parity/harness/compare.ts'
import { loadScenario, readRecording } from '../parity/harness/files.ts'
import { Session } from '../parity/harness/session.ts'
import { ROOT_TOKEN, type Needs, type Target } from '../parity/harness/target.ts'
import { installPlugin } from '../reference/install-plugin.ts'
import { PLUGIN_COMMAND } from '../support/jobs.ts'
import { until } from '../support/until.ts'
import { scratch, startWorld } from '../support/world.ts'

/** Those that need no other plugin than sim. */
const SCENARIOS = ['volumes/life-cycle']

async function startTarget(t: Test, { acl, nodes = 1, quirks }: Needs): Promise<Target> {
  const path = scratch(t)
  const plugin = await installPlugin(path(''))
  const names = Array.from({ length: nodes }, (_, at) => `node-${at + 1}`)
  const sockets = Object.fromEntries(names.map((name) => [name, path(`${name}.sock`)]))
  for (const [name, socket] of Object.entries(sockets)) {
    const env = { CSI_ENDPOINT: `unix://${socket}`, CSI_NODE: name, CSI_DIR: 'monolith/sim' }
    const child = spawn(path(`bin/${PLUGIN_COMMAND}`), { env, stdio: 'ignore' })
    t.teardown(() => child.kill())
    await until('its socket', () => existsSync(socket))
  }
  const scenario = { quirks, plugins: [{ id: 'sim', controller: sockets['node-1'], nodes: sockets }] }
  const { address, token, close, ...nomad } = await startWorld(t, { acl, rootToken: ROOT_TOKEN, nodes, scenario })
  return {
    ...plugin,
    address,
    token,
    close,
    isReal: false,
    setNodeStatus: (name, status) => nomad.nodes.put(name, { status }),
    // The one difference in the calls: a path starts with a temporary folder.
    calls: () => JSON.parse(JSON.stringify(plugin.calls()).replace(/"\/[^"]*?(?=\/local\/csi\/)/g, '"')),
  }
}

for (const name of process.argv.length > 2 ? process.argv.slice(2) : SCENARIOS) {
  await t.test(name, async (t) => {
    const { needs, run } = await loadScenario(name)
    const recording = readRecording(name)
    const session = await Session.open(await startTarget(t, needs), needs)
    await run(session)
    t.equal(session.steps.length, recording.length)
    t.same(
      session.steps.flatMap((step, at) => faults(recording[at], step).map((fault) => `${step.entry.step}: ${fault}`)),
      [],
    )
  })
}
