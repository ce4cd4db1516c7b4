import fc from 'fast-check'
import t from 'tap'
import { HclError, select, type HclItem, type HclValue } from '../../src/lang/hcl/ast.ts'
import { parseHcl } from '../../src/lang/hcl/parse.ts'
import { LIMITS } from '../../src/lang/limits.ts'

function plainValue(value: HclValue): unknown {
  if (value.kind === 'object') return plain(value.items)
  return value.kind === 'list' ? value.values.map(plainValue) : value.text
}

const plain = (items: HclItem[]) => items.map(({ keys, value }) => ({ [keys.join(' ')]: plainValue(value) }))
const read = (source: string) => plain(parseHcl(source))

t.test('attributes, labels, lists and comments', async (t) => {
  const source = `# one
    id = "db" // two
    /* three */ capability "a" b { sizes = [1, -2.5, 0x1F,], fast = true }`
  t.strictSame(read(source), [{ id: 'db' }, { 'capability a b': [{ sizes: ['1', '-2.5', '0x1F'] }, { fast: 'true' }] }])
  t.strictSame(read(source.replaceAll('\n', '\r\n')), read(source))
})

t.test('strings', async (t) => {
  t.strictSame(read(String.raw`a = "\x41\101\u00e9\xc3\xa9\n\"\\"`), [{ a: 'AAéé\n"\\' }])
  t.strictSame(read('a = "${join("\\n", {x})} b"'), [{ a: '${join("\\n", {x})} b' }])
  t.strictSame(read('a = <<END\n one\n"two"\nEND\n'), [{ a: ' one\n"two"\n' }])
  t.strictSame(read('a = <<-END\r\n  one\r\n   two\r\n  END\r\n'), [{ a: 'one\n two\n' }])
})

t.test('both JSON forms give the items of the same document in HCL', async (t) => {
  const expected = read('namespace "a" { policy = "read" } node { policy = "write" }')
  t.strictSame(read('{"namespace":{"a":{"policy":"read"}},"node":{"policy":"write"}}'), expected)
  t.strictSame(read('{"namespace":[{"a":{"policy":"read"}}],"node":[{"policy":"write"}]}'), expected)
})

t.test('items and values know their line and column', async (t) => {
  const [item] = select(parseHcl('é = "😀"\n\n  Name =\t"x"'), 'name')
  t.strictSame(
    [item?.at, item?.value.at],
    [
      { line: 3, column: 3 },
      { line: 3, column: 10 },
    ],
  )
  t.throws(() => parseHcl('a = 1\nb = "😀" @'), { message: 'At 2:9: illegal char', at: { line: 2, column: 9 } })
  t.throws(() => parseHcl('{\n"a": \'b\'}'), { message: 'At 2:6: illegal char' })
})

t.test('nesting is limited', async (t) => {
  const forms = [
    (depth: number) => 'a {'.repeat(depth) + '}'.repeat(depth),
    (depth: number) => `a = ${'['.repeat(depth)}${']'.repeat(depth)}`,
    (depth: number) => `${'{"a":'.repeat(depth)}1${'}'.repeat(depth)}`,
    (depth: number) => `{${'"a" '.repeat(depth - 1)}: {}}`,
  ]
  for (const nested of forms) {
    t.equal(parseHcl(nested(LIMITS.nesting)).length, 1)
    t.throws(() => parseHcl(nested(LIMITS.nesting + 1)), /limit of 64 levels/)
    t.throws(() => parseHcl(nested(100_000)), /limit of 64 levels/)
  }
})

t.test('any text either parses or is refused with a position', async (t) => {
  const marks = [...'{}[],=:"\\#/*<-.$\n\r \0é😀']
  const piece = fc.constantFrom(...marks, 'a', '"a"', '1', '0x', 'true', 'null', '<<E\n', '\nE\n', '${', 'a {', 'a =')
  const outcomes = new Set<string>()
  const parsesOrRefuses = (pieces: string[]) => {
    try {
      parseHcl(pieces.join(''))
      outcomes.add('parsed')
    } catch (error) {
      outcomes.add('refused')
      return error instanceof HclError && /^At \d+:\d+: ./.test(error.message)
    }
  }
  fc.assert(fc.property(fc.array(piece, { maxLength: 20 }), parsesOrRefuses), { seed: 1, numRuns: 5000 })
  t.equal(outcomes.size, 2)
})
