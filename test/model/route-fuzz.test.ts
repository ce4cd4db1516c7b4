import fc from 'fast-check'
import { isDeepStrictEqual } from 'node:util'
import t from 'tap'
import { startServer } from '../../src/http/server.ts'
import { restoreCheckpoint, saveCheckpoint } from '../../src/world/checkpoints.ts'
import { ROOT_TOKEN } from '../parity/harness/target.ts'
import { furnish, type Sample } from '../support/every-route.ts'
import { stringifyExact } from '../support/exact-json.ts'
import { call, open, send } from '../support/http.ts'
import { AWKWARD_TEXTS, fuzzRuns, mutatedBody, mutatedText } from '../support/mutations.ts'

const server = await startServer({ acl: true, rootToken: ROOT_TOKEN, nodes: 2, logLevel: 'error' })
t.teardown(server.close)
const endpoint = { address: server.address, token: ROOT_TOKEN }
const world = server.regions.home
const { store } = world.cluster
const samples = await furnish({ call: (line, body) => call(endpoint, line, body) }, 'secret')
// Work that fell due by itself would pass for a refused request's write.
await call(endpoint, 'POST /_mock/clock', { frozen: true })
const restoreClock = world.cluster.clock.save()
await saveCheckpoint(world, 'start', () => [world])

const awkward = fc.constantFrom(...AWKWARD_TEXTS).map(encodeURIComponent)
const READ_BACK = [
  'volumes?type=csi&',
  'jobs?',
  'job/app?',
  'allocations?',
  'evaluations?',
  'plugins?type=csi&',
  'nodes?',
]

function requestsFor({ route, path, body }: Sample) {
  const raw = stringifyExact(body)
  const parameter = fc.constantFrom(...Object.keys(route.query ?? {}), 'namespace', 'region', 'stale', 'per_page')
  return fc.oneof(
    fc.tuple(parameter, awkward).map(([name, value]) => ({ path: path.replace('?', `?${name}=${value}&`), raw })),
    awkward.map((value) => ({ path: route.url.replace(/:\w+/g, () => value), raw })),
    ...(route.body
      ? [
          {
            weight: 8,
            arbitrary: mutatedBody(body, route.body).map((mutated) => ({ path, raw: stringifyExact(mutated) })),
          },
          { weight: 1, arbitrary: mutatedText(raw).map((text) => ({ path, raw: text })) },
        ]
      : []),
  )
}

async function expectSound(line: string, raw?: string) {
  if (line.includes('/event/stream')) return (await open(endpoint, line)).destroy().statusCode!
  const { status, text, headers } = await send(endpoint, line, { raw })
  const isBug = status >= 400 && /internal error in nomad-csi-mock|could not write|\n\s+at .*:\d+:\d+/.test(text)
  if (isBug || headers['x-evil'] || (status >= 400 && !headers['x-mock-hint']))
    throw new Error(`${line.slice(0, 99)}: ${status} ${text}`)
  return status
}

/** The plugin's storage is left out: as on Nomad, a call to the plugin can come before a refusal. */
function registry() {
  return store.images.capture().filter(({ table }) => !table.startsWith('sim_'))
}

for (const sample of samples) {
  const { method, route } = sample
  await t.resolves(
    fc.assert(
      fc.asyncProperty(requestsFor(sample), async ({ path, raw }) => {
        const [before, index] = [registry(), store.ledger.index]
        const status = await expectSound(`${method} ${path}`, raw)
        world.faults.clear()
        restoreClock()
        if (store.ledger.index === index) return
        if (status >= 400 && !isDeepStrictEqual(registry(), before)) throw new Error(`${status}, after a partial write`)
        for (const list of READ_BACK) await expectSound(`GET /v1/${list}namespace=*`)
        await restoreCheckpoint(world, 'start')
      }),
      { ...fuzzRuns(route.body ? 40 : 8), endOnFailure: true, includeErrorInReport: true },
    ),
    `${method} ${route.url}`,
  )
}
