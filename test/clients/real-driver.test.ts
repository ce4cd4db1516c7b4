// The recordings were made with the rig's gRPC plugin behind real Nomad. Here the same plugin is behind the emulator.
import { spawn } from 'node:child_process'
import { existsSync } from 'node:fs'
import { tmpdir } from 'node:os'
import t, { type Test } from 'tap'
import { faults } from '../parity/harness/compare.ts'
import { loadScenario, readRecording } from '../parity/harness/files.ts'
import { Session } from '../parity/harness/session.ts'
import type { Needs, Target } from '../parity/harness/target.ts'
import { installPlugin } from '../reference/install-plugin.ts'
import { parseExact, stringifyExact } from '../support/exact-json.ts'
import { PLUGIN_COMMAND, type SimOptions } from '../support/jobs.ts'
import { until } from '../support/until.ts'
import { scratch, startWorld } from '../support/world.ts'

type Plugins = Record<string, SimOptions>

/** Each with the plugins that it starts beside sim, since their sockets must be named beforehand. */
const SCENARIOS: Record<string, Plugins> = {
  'volumes/batches': {},
  'volumes/capacity': {},
  'volumes/claimed-updates': {},
  'volumes/fields': {},
  'volumes/life-cycle': {},
  'volumes/updates': { other: {} },
  'snapshots/life-cycle': { other: {} },
  'volumes/validation': {},
  'snapshots/copies': { slow: { snapshotsReady: false } },
  'claims/drivers': {},
  'claims/sharing': {},
  'claims/updates': {},
  'claims/call-fields': {
    share: { context: { server: 'nas', share: '/export' } },
    direct: { stages: false },
    fixed: { nodeCapabilities: ['GET_VOLUME_STATS', 'VOLUME_CONDITION'] },
  },
}

const usualTmp = tmpdir()

async function startTarget(t: Test, { quirks }: Needs, others: Plugins): Promise<Target> {
  const path = scratch(t)
  const rig = await installPlugin(path(''))
  const starting = Object.entries({ sim: {}, ...others }).map(async ([id, options]) => {
    const socket = path(`${id}.sock`)
    const env = { CSI_ENDPOINT: `unix://${socket}`, CSI_NODE: 'node-1', CSI_DIR: `monolith/${id}` }
    const child = spawn(path(`bin/${PLUGIN_COMMAND}`), {
      env: { ...env, CSI_MOUNT_ROOT: path(''), CSI_SIM: JSON.stringify(options) },
    })
    t.teardown(() => child.kill())
    await until('its socket', () => existsSync(socket))
    return { id, controller: socket, nodes: { 'node-1': socket } }
  })
  const plugins = await Promise.all(starting)
  // The scenarios leave volumes mounted, and so their folders behind.
  process.env.TMPDIR = path('')
  t.teardown(() => (process.env.TMPDIR = usualTmp))
  const { address, close, ...nomad } = await startWorld(t, { scenario: { quirks, plugins } })
  return {
    ...rig,
    address,
    close,
    isReal: false,
    setNodeStatus: (name, status) => nomad.nodes.put(name, { status }),
    // The one difference: a path starts with a temporary folder.
    calls: () => parseExact(stringifyExact(rig.calls())!.replace(/"\/[^"]*?(?=\/local\/csi\/)/g, '"')),
  }
}

const chosen = process.argv.slice(2)
for (const name of chosen.length > 0 ? chosen : Object.keys(SCENARIOS)) {
  await t.test(name, async (t) => {
    const { needs, run } = await loadScenario(name)
    const recording = readRecording(name)
    const session = await Session.open(await startTarget(t, needs, SCENARIOS[name]), needs)
    await run(session)
    t.equal(session.steps.length, recording.length)
    const found = session.steps.flatMap((step, at) =>
      faults(recording[at], step).map((text) => `${step.entry.step}: ${text}`),
    )
    t.equal(found.join('\n'), '')
  })
}
