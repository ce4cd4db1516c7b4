import fc from 'fast-check'
import t from 'tap'
import { InputError } from '../../src/lang/input-error.ts'
import { decodeOwnJson, encodeJson } from '../../src/lang/json-encode.ts'
import { parseJson, plainJson } from '../../src/lang/json-parse.ts'

const RUNS = { seed: 1, numRuns: 300 }

function isAccepted(parse: () => unknown, errorType: new (message: string) => Error): boolean {
  try {
    parse()
    return true
  } catch (error) {
    if (error instanceof errorType) return false
    throw error
  }
}

t.test('the parser accepts exactly what JSON.parse accepts', async (t) => {
  const damaged = fc
    .tuple(fc.json({ maxDepth: 3 }), fc.nat(), fc.constantFrom('', ...'{}[]",:\\-.e0 \n'))
    .map(([json, at, character]) => json.slice(0, at % json.length) + character + json.slice((at % json.length) + 1))
  const agrees = (text: string) =>
    isAccepted(() => parseJson(text, { whole: true }), InputError) === isAccepted(() => JSON.parse(text), SyntaxError)
  t.doesNotThrow(() => fc.assert(fc.property(damaged, agrees), RUNS))
})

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
