// What Nomad answers to each form is recorded in parity/scenarios/watch/. This covers what a recording cannot.
import fc from 'fast-check'
import t from 'tap'
import { compileFilter } from '../../src/lang/filter/filter.ts'
import { InputError } from '../../src/lang/input-error.ts'
import { LIMITS } from '../../src/lang/limits.ts'
import { anything, float, int64, map, nullable, optional, slice, string, struct } from '../../src/lang/shape/shape.ts'

const SHAPE = struct('structs.Thing', {
  ID: string,
  Note: optional(string),
  Size: int64,
  Score: float,
  Tags: slice(string),
  Meta: map(string),
  Config: map(anything),
  Secrets: map(string),
  SecretID: string,
  Options: nullable(struct('structs.Options', { MountFlags: slice(string) })),
})

const THING = {
  ID: 'a',
  Size: 2n ** 63n - 1n,
  Score: 0.5,
  Tags: ['x', 'y'],
  Meta: JSON.parse('{"__proto__":"p","tier":"gold"}'),
  Config: { args: ['run', 8080, true] },
  Secrets: { password: 'hunter2' },
  SecretID: 'hunter2',
  Options: { MountFlags: ['password=hunter2'] },
}

const holds = (filter: string, thing: object = THING) => compileFilter(filter, SHAPE)(thing)

t.test('values are read as the type of the field', async (t) => {
  t.ok(holds('Size == 9223372036854775807'))
  t.notOk(holds('Size == 9223372036854775806'), 'integers beyond 2^53 stay exact')
  t.ok(holds('Score == "5e-1"'))
  t.ok(holds('8080 in Config.args and run in Config.args and stop not in Config.args'), 'in a list of mixed types')
  t.ok(holds('Note is empty'), 'a field that is left out has its zero value')
})

t.test('names that every JavaScript object has are ordinary keys', async (t) => {
  t.ok(holds('Meta["__proto__"] == p'))
  t.ok(holds('Meta.constructor is empty and toString not in Meta'))
  t.throws(() => holds('constructor == x'), /struct field with name "constructor"/)
})

t.test('secrets and mount flags read as unset', async (t) => {
  t.ok(holds('Secrets is empty and SecretID is empty and Options.MountFlags is empty'))
  t.notOk(holds('Secrets.password == hunter2 or SecretID matches "^h" or "password=hunter2" in Options.MountFlags'))
  t.notOk(holds('any Secrets as key { key == password }'))
})

t.test('limits', async (t) => {
  const padded = (bytes: number) => 'ID == a'.padEnd(bytes)
  t.ok(holds(padded(LIMITS.textLength)))
  t.throws(() => holds(padded(LIMITS.textLength + 1)), /limit of 10000 characters/)

  for (const [open, close] of [
    ['(', ')'],
    ['not ', ''],
    ['any Tags as tag { ', ' }'],
  ]) {
    const nested = (depth: number) => `${open.repeat(depth)}ID == a${close.repeat(depth)}`
    t.ok(holds(nested(LIMITS.nesting)), open)
    t.throws(() => holds(nested(LIMITS.nesting + 1)), /limit of 64 levels/)
  }

  const withTags = (count: number) => ({ ...THING, Tags: Array(count).fill('x') })
  t.ok(holds('all Tags as tag { tag == x }', withTags(100_000)))
  t.throws(() => holds('all Tags as tag { tag == x }', withTags(500_000)), /limit of 10000000 steps/)
})

t.test('nothing takes exponential time', async (t) => {
  t.throws(() => holds(`${'('.repeat(64)}ID ==`), /^1:70 \(69\): no match found/)
  t.throws(() => holds(`${'all Tags as tag { '.repeat(64)}ID == a${' }'.repeat(64)}`), /limit of 10000000 steps/)
  t.notOk(holds('ID matches "^(a+)+$"', { ...THING, ID: `${'a'.repeat(5000)}b` }))
})

const SELECTORS = ['ID', 'Size', 'Score', 'Tags', 'Tags.0', 'Meta', 'Meta.tier', 'Config.args', 'Options', '"/ID"', 'v']
const VALUES = ['a', '1', '-0.5', '"x"', '`(`', '"\\x41"', '""']
const OPERATORS = ['==', '!=', 'contains', 'not contains', 'matches', 'not matches']
const FRAGMENTS = [...SELECTORS, ...VALUES, ...OPERATORS, ...'()[]{}.,_"`\\\n', 'not', 'and', 'or', 'any', 'as', 'in']

const selector = fc.constantFrom(...SELECTORS)
const spaced = (...parts: fc.Arbitrary<string>[]) => fc.tuple(...parts).map((words) => words.join(' '))
const { wellFormed } = fc.letrec<{ wellFormed: string }>((tie) => ({
  wellFormed: fc.oneof(
    { maxDepth: 4 },
    spaced(selector, fc.constantFrom(...OPERATORS), fc.constantFrom(...VALUES)),
    spaced(selector, fc.constantFrom('is empty', 'is not nil')),
    spaced(tie('wellFormed'), fc.constantFrom('and', 'or', 'and not'), tie('wellFormed')),
    fc.tuple(selector, tie('wellFormed')).map(([collection, body]) => `(any ${collection} as v { ${body} })`),
  ),
}))

function outcome(filter: string): boolean | string {
  try {
    return holds(filter)
  } catch (error) {
    if (error instanceof InputError) return error.message
    throw error
  }
}

t.test('any text parses, or is refused with its position', async (t) => {
  const jumble = fc.array(fc.constantFrom(...FRAGMENTS, ' ', ' ', ' ')).map((parts) => parts.join(''))
  const parsesOrRefuses = fc.property(fc.oneof(jumble, fc.string({ unit: 'binary' })), (text) => {
    try {
      return typeof compileFilter(text, SHAPE) === 'function'
    } catch (error) {
      return error instanceof InputError && /^\d+:\d+ \(\d+\): \S/.test(error.message)
    }
  })
  t.doesNotThrow(() => fc.assert(parsesOrRefuses, { seed: 1, numRuns: 2000 }))
})

t.test('a well-formed filter parses, and `not` inverts it or fails alike', async (t) => {
  const inverts = fc.property(wellFormed, (filter) => {
    compileFilter(filter, SHAPE)
    const result = outcome(filter)
    return outcome(`not (${filter})`) === (typeof result === 'boolean' ? !result : result)
  })
  t.doesNotThrow(() => fc.assert(inverts, { seed: 1, numRuns: 500 }))
})
