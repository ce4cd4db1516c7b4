// Reads YAML, of which JSON is a part, and remembers the line of every key.
import stripJsonComments from 'strip-json-comments'
import {
  isCollection,
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  parseDocument,
  visit,
  type Document,
  type Scalar,
  type YAMLMap,
} from 'yaml'
import { InputError } from '../../lang/input-error.ts'
import { LIMITS } from '../../lang/limits.ts'
import type { Path } from '../../lang/shape/check.ts'
import { explained } from './paste-errors.ts'
import { readTextFile } from './text-file.ts'

export interface Source {
  data: unknown
  /** `file:line` of the deepest part of the path that the file has. */
  locate(path: Path): string
}

// The library's default of 100 would stop an honest file in which many volumes share one anchor.
const MOST_ALIASES = 100_000

export function readYamlFile(file: string): Source {
  const lineCounter = new LineCounter()
  const text = /\.jsonc?$/i.test(file) ? stripJsonComments(readTextFile(file)) : readTextFile(file)
  const document = parseDocument(text, {
    lineCounter,
    prettyErrors: false,
    intAsBigInt: true,
    merge: true,
    // The library would compare each key with every earlier one.
    uniqueKeys: false,
  })
  const place = (offset = 0): string => `${file}:${Math.max(1, lineCounter.linePos(offset).line)}`
  const fail = (offset: number | undefined, problem: string): never => {
    throw new InputError(`${place(offset)}: ${problem}`)
  }
  const tooDeep = `nested deeper than the limit of ${LIMITS.nesting} levels`

  const [mistake] = [...document.errors, ...document.warnings]
  if (mistake?.code === 'RESOURCE_EXHAUSTION') fail(mistake.pos[0], tooDeep)
  if (mistake?.code === 'MULTIPLE_DOCS') fail(mistake.pos[0], 'a scenario is one YAML document; remove this ---')
  // What follows a colon quotes the file, and could be a secret.
  if (mistake) {
    const { line } = lineCounter.linePos(mistake.pos[0])
    fail(mistake.pos[0], explained(mistake.message.replace(/: .*/s, ''), text, line))
  }

  const anchors = new Set<string | undefined>()
  visit(document, {
    Alias(_, { source, range }) {
      if (!anchors.has(source)) fail(range?.[0], 'no anchor for this alias; put a value that starts with * in quotes')
    },
    // In `{ key:value }` the whole is a key, which a later error would quote.
    Pair(_, { key, value }) {
      if (value === null && isScalar(key) && /[:=]/.test(String(key.value))) {
        fail(key.range?.[0], 'a key has no value; write "key: value", with a space after the colon')
      }
    },
    Value(_, node, ancestors) {
      anchors.add(node.anchor)
      const repeat = isMap(node) && repeatedKey(node)
      if (repeat) fail(repeat.range?.[0], 'Map keys must be unique')
      if (isCollection(node) && ancestors.filter(isCollection).length >= LIMITS.nesting) fail(node.range?.[0], tooDeep)
    },
  })
  try {
    return {
      data: document.toJS({ maxAliasCount: MOST_ALIASES }) ?? {},
      locate: (path) => place(offsetOf(document, path)),
    }
  } catch (error) {
    throw new InputError(`${file}: ${(error as Error).message}`)
  }
}

function repeatedKey({ items }: YAMLMap): Scalar | undefined {
  const seen = new Set<unknown>()
  for (const { key } of items) {
    if (!isScalar(key)) continue
    if (seen.has(key.value)) return key
    seen.add(key.value)
  }
  return undefined
}

function offsetOf(document: Document, path: Path): number | undefined {
  let node: unknown = document.contents
  let offset = document.contents?.range?.[0]
  for (const step of path) {
    const pair = isMap(node) ? node.items.find(({ key }) => isScalar(key) && String(key.value) === step) : undefined
    const next = isSeq(node) ? node.items[Number(step)] : pair?.key
    if (!isNode(next)) break
    offset = next.range?.[0]
    node = pair ? pair.value : next
  }
  return offset
}
