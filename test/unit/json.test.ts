import fc from 'fast-check'
import t from 'tap'
import { decodeOwnJson, encodeJson } from '../../src/lang/json/encode.ts'
import { parseJson, plainJson } from '../../src/lang/json/parse.ts'

const RUNS = { seed: 1, numRuns: 300 }

t.test('texts and 64-bit integers survive encoding, compact or pretty', async (t) => {
  const survives = (text: string, integer: bigint, pretty: boolean) => {
    const value = decodeOwnJson<[string, number | bigint]>(encodeJson([text, integer], { pretty }))
    return value[0] === text && BigInt(value[1]) === integer
  }
  const int64 = fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n)
  t.doesNotThrow(() => fc.assert(fc.property(fc.string({ unit: 'binary' }), int64, fc.boolean(), survives), RUNS))
})

t.test('__proto__ is an ordinary key', async (t) => {
  t.same(Object.keys(plainJson(parseJson('{"__proto__":{"a":1}}')) as object), ['__proto__'])
})
