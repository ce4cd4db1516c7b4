import t from 'tap'
import { encodeJson } from '../../src/lang/json/encode.ts'
import { LIMITS } from '../../src/lang/limits.ts'
import { volume } from '../support/volumes.ts'
import { startWorld } from '../support/world.ts'

t.test('a write is answered whole however large its reply, since it is done by then', async (t) => {
  const nomad = await startWorld(t)
  t.intercept(LIMITS, 'dataBytes', { value: 1 << 20 })
  const Parameters = { padding: 'x'.repeat(1_100_000), 'a\n"key"': '\u2028' }
  for (const pretty of [false, true]) {
    const body = { Volumes: [volume(`a${pretty}`, { Parameters }), volume(`b${pretty}`)] }
    const { status, text, json } = await nomad.send(`PUT /v1/volume/csi/x/create${pretty ? '?pretty' : ''}`, { body })
    t.equal(status, 200)
    t.ok(json.Volumes.length === 2 && text === encodeJson(json, { pretty }), 'in the bytes of any other reply')
  }
  t.match(await nomad.send('GET /v1/volume/csi/atrue'), { status: 400, text: /larger than the limit/ })
})
