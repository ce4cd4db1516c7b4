// A scenario must make of a volume spec what the real CLI makes of it. For more: FUZZ=20 FUZZ_SEED=2
import { writeFileSync } from 'node:fs'
import fc from 'fast-check'
import t from 'tap'
import { startServer } from '../../src/http/server.ts'
import { InputError } from '../../src/lang/input-error.ts'
import { call } from '../support/http.ts'
import { fuzzRuns } from '../support/mutations.ts'
import { nomadCli, volumeSpec } from '../support/nomad-cli.ts'
import { volumeSpecs } from '../support/volume-specs.ts'
import { scratch } from '../support/world.ts'

const zone = (name: string) => `topology { segments { zone = "${name}" } }`
const KNOWN_ODDITIES = [
  'parameters { mode = 0750, vers = 4.0 }\nmount_options { mount_flags = [0750, 4.0] }',
  'parameters = [{ tier = "fast" }]\ncontext = []',
  `topology_request { required { ${zone('a')} } required { ${zone('b')} } }`,
  'capacity_min = "1G"\ncapacity_min = "2G"\nname = "other"',
  'capacity = "10GiB"',
  'capacity = 1000',
].map((extra) => volumeSpec('v', extra))

/** Only the plugin sees secrets and mount flags, so its calls are compared too. */
async function start(scenario?: object) {
  const calls: string[] = []
  const revealed = function (this: any, key: string, value: unknown) {
    return this[key]?.reveal?.() ?? (typeof value === 'bigint' ? String(value) : value)
  }
  const server = await startServer({
    port: 0,
    scenario,
    onCsiCall: ({ rpc, request }) => calls.push(`${rpc} ${JSON.stringify(request, revealed)}`),
  })
  async function takeResult() {
    const volume = await call(server, 'GET /v1/volume/csi/v')
    return { ...volume, CreateIndex: 0, ModifyIndex: 0, calls: calls.splice(0) }
  }
  return { server, calls, takeResult }
}

async function byCli(target: Awaited<ReturnType<typeof start>>, file: string, register: boolean) {
  await call(target.server, 'POST /_mock/reset')
  target.calls.length = 0
  const { code } = await nomadCli(target.server)(['volume', register ? 'register' : 'create', file])
  return code === 0 ? target.takeResult() : 'refused'
}

async function byScenario(file: string, register: boolean) {
  try {
    const { server, takeResult } = await start({ volumes: [{ file, register }] })
    return await takeResult().finally(() => server.close())
  } catch (error) {
    if (error instanceof InputError) return 'refused'
    throw error
  }
}

t.test('a spec gives the same volume and the same calls, or is refused, either way', async (t) => {
  const file = scratch(t)('volume.hcl')
  const target = await start()
  t.teardown(() => target.server.close())
  const forms = ['hcl', 'json'] as const
  const generated = forms.flatMap((form) => fc.sample(volumeSpecs(form), { ...fuzzRuns(15), unbiased: true }))

  let accepted = 0
  for (const [at, spec] of [...KNOWN_ODDITIES, ...generated].entries()) {
    const register = at % 2 === 1
    writeFileSync(file, spec)
    const [expected, actual] = await Promise.all([byCli(target, file, register), byScenario(file, register)])
    t.strictSame(actual, expected, `spec ${at}`, { spec })
    if (expected !== 'refused') accepted++
  }
  t.ok(accepted > generated.length / 4, `${accepted} specs were accepted, so that volumes were compared too`)
})
