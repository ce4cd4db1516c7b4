import fc from 'fast-check'
import type { Shape } from '../../src/lang/shape/shape.ts'

/** FUZZ=50 runs fifty times as many cases, and FUZZ_SEED runs other ones. */
export function fuzzRuns(numRuns: number) {
  return { seed: Number(process.env.FUZZ_SEED ?? 1), numRuns: numRuns * Number(process.env.FUZZ ?? 1) }
}

export const AWKWARD_TEXTS = [
  ...[
    '',
    ' ',
    '*',
    '.',
    '..',
    '/',
    '%',
    '-1',
    '0',
    '1e3',
    '99999999999999999999',
    'true',
    'null',
    '1h',
    'db',
    'held',
    'sim',
  ],
  ...[
    '__proto__',
    'constructor',
    "'; DROP TABLE volumes; --",
    '<script>',
    '\r\nX-Evil: 1',
    '\0',
    'é\u2028😀',
    '${node.x}',
    '([',
  ],
  'x'.repeat(3000),
]

const awkwardValue = fc.oneof(
  fc.constantFrom(...AWKWARD_TEXTS),
  fc.constantFrom(null, true, false, 0, 1, 2, -1, 1.5, 2 ** 31, 2n ** 63n - 1n, -(2n ** 63n), 2n ** 64n),
  fc.constantFrom(
    [],
    {},
    [null],
    [{}],
    [[]],
    [''],
    { '': null },
    { a: {} },
    JSON.parse('{"__proto__":{"a":"b"},"constructor":"c"}'),
  ),
)

/** Bytes cut out, doubled or replaced. */
export function mutatedText(text: string): fc.Arbitrary<string> {
  const edit = fc.tuple(
    fc.nat(text.length),
    fc.nat(8),
    fc.constantFrom('', '"', '\\', '{', '}', '[', ']', ',', ':', '-', '.', 'e', '0', '\n', 'é', '\0'),
  )
  return fc
    .array(edit, { minLength: 1, maxLength: 3 })
    .map((edits) => edits.reduce((now, [at, cut, put]) => now.slice(0, at) + put + now.slice(at + cut), text))
}

/** The body with an awkward value at some place that its shape allows, whether or not the body had that place. */
export function mutatedBody(body: unknown, shape: Shape): fc.Arbitrary<unknown> {
  const turns = fc.array(fc.noBias(fc.nat(9999)), { minLength: 1, maxLength: 9, size: 'max' })
  return fc.tuple(turns, awkwardValue).map(([route, value]) => replaced(body, shape, route, value))
}

function replaced(data: any, shape: Shape, [turn, ...turns]: number[], value: unknown): unknown {
  if (shape.kind === 'nullable') return replaced(data, shape.of, turn === undefined ? [] : [turn, ...turns], value)
  if (shape.kind === 'converted') return replaced(data, shape.from, turn === undefined ? [] : [turn, ...turns], value)
  if (turn === undefined) return value
  if (shape.kind === 'list') return [replaced(data?.[0], shape.of, turns, value)]
  if (shape.kind === 'map') {
    const key = Object.keys(data ?? {})[0] ?? 'key'
    return { ...data, [key]: replaced(data?.[key], shape.of, turns, value) }
  }
  if (shape.kind !== 'struct') return value
  // Mostly it follows what the body has, which is the way to the deeper fields.
  const present = Object.keys(data ?? {}).filter((key) => typeof data[key] === 'object' && key in shape.fields)
  const keys = turn % 3 > 0 && present.length > 0 ? present : Object.keys(shape.fields)
  const key = keys[Math.floor(turn / 3) % keys.length]
  return key === undefined ? value : { ...data, [key]: replaced(data?.[key], shape.fields[key], turns, value) }
}
