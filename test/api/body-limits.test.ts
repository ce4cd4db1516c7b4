import t from 'tap'
import { LIMITS } from '../../src/lang/limits.ts'
import { volumeBody } from '../support/volumes.ts'
import { startWorld } from '../support/world.ts'

t.test('a body may have 8 MiB, and no more', async (t) => {
  const nomad = await startWorld(t)
  const padded = (bytes: number) => ({ raw: JSON.stringify(volumeBody('db')).padEnd(bytes) })
  const over = await nomad.send('PUT /v1/volumes', padded(LIMITS.bodyBytes + 1))
  t.has(over, { status: 413, text: 'request body is larger than the limit of 8 MiB' })
  t.strictSame(await nomad.volumeIds(), [])
  t.equal((await nomad.send('PUT /v1/volumes', padded(LIMITS.bodyBytes))).status, 200)
})

t.test('JSON may nest 64 levels, and no more', async (t) => {
  const nomad = await startWorld(t)
  const nested = (levels: number) => ({
    raw: JSON.stringify(volumeBody('db')).replace('{', `{"x":${'['.repeat(levels - 1)}${']'.repeat(levels - 1)},`),
  })
  t.equal((await nomad.send('PUT /v1/volumes', nested(64))).status, 200)
  for (const levels of [65, 1_000_000]) {
    t.has(await nomad.send('PUT /v1/volumes', nested(levels)), {
      status: 400,
      text: 'JSON is nested deeper than the limit of 64 levels',
    })
  }
})
