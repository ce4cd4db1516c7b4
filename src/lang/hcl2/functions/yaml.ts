import { parseDocument, visit } from 'yaml'
import { STEPS, type Budget } from '../../budget.ts'
import { LIMITS } from '../../limits.ts'
import { fromFloat, parseNumber } from '../numbers.ts'
import { asString } from '../types.ts'
import { isMapping, isSequence, mapping, sequence, sizeOf, sortedEntries, type Value } from '../values.ts'
import { fail } from './define.ts'

const LINE_WIDTH = 80

/** Nomad's mix of YAML's versions: `yes` is true, as in 1.1, but `010` is ten, and `1_000` and `12:30` are text. */
const PLAIN_SCALARS: [RegExp, (written: string) => unknown][] = [
  [/^(~|null|Null|NULL|)$/, () => null],
  [/^(y|Y|yes|Yes|YES|on|On|ON|true|True|TRUE)$/, () => true],
  [/^(n|N|no|No|NO|off|Off|OFF|false|False|FALSE)$/, () => false],
  [/^([+-]?\d{1,99}|0x[\da-fA-F]{1,99}|0o[0-7]{1,99})$/, BigInt],
  [/^[+-]?(\d+(\.\d*)?|\.\d+)([eE][+-]?\d+)?$/, Number],
  [/^\d{4}-\d\d-\d\d$/, (date) => `${date}T00:00:00Z`],
]

export function decodeYaml(source: string, budget: Budget): Value {
  budget.spend(source.length * STEPS.heavy)
  const document = parseDocument(source, {
    schema: 'failsafe',
    merge: true,
    resolveKnownTags: false,
    uniqueKeys: false,
  })
  const [mistake] = document.errors
  if (mistake) fail(`the YAML is broken on its line ${mistake.linePos?.[0].line ?? 1}`)
  if (!document.contents) fail('missing start of document')
  visit(document, {
    Scalar(_, scalar) {
      const { type, tag, value } = scalar
      if (type !== 'PLAIN' || tag?.endsWith(':str') || typeof value !== 'string') return
      const [, resolve = String] = PLAIN_SCALARS.find(([pattern]) => pattern.test(value)) ?? []
      scalar.value = resolve(value)
    },
  })

  function valueOf(data: unknown, depth: number): Value {
    budget.spend(STEPS.light)
    if (depth > LIMITS.nesting) fail(`it is nested deeper than the limit of ${LIMITS.nesting} levels`)
    if (typeof data === 'number') return fromFloat(data)
    if (typeof data === 'bigint') return parseNumber(String(data))
    if (data === null || typeof data === 'string' || typeof data === 'boolean') return data
    if (Array.isArray(data))
      return sequence(
        'tuple',
        data.map((item) => valueOf(item, depth + 1)),
      )
    if (!(data instanceof Map)) fail('it has a tag that is not supported')
    return mapping(
      'object',
      [...data].map(([key, item]) => [asString(valueOf(key, depth + 1)), valueOf(item, depth + 1)]),
    )
  }
  let data: unknown
  try {
    data = document.toJS({ mapAsMap: true })
  } catch {
    fail('an alias has no anchor, or is used too often')
  }
  return valueOf(data, 0)
}

/** Nomad's style, which no library's options give: every string is quoted, or a block if it has several lines. */
export function encodeYaml(value: Value, budget: Budget): string {
  budget.spend(sizeOf(value) * STEPS.light)
  const isBareWord = typeof value !== 'string' && !isSequence(value) && !isMapping(value)
  return node(value, 0, 0) + (isBareWord ? '...\n' : '')
}

/** Starts at `column` of the current line, and ends that line. */
function node(value: Value, indent: number, column: number): string {
  const margin = ' '.repeat(indent)
  if (typeof value === 'string') return scalar(value, indent || 2, column)
  if (isSequence(value))
    return value.items.map((item) => `- ${node(item, indent + 2, indent + 2)}`).join(margin) || '[]\n'
  if (!isMapping(value)) return `${value === null ? 'null' : asString(value)}\n`
  const members = sortedEntries(value).map(([key, item]) => {
    const lead = `${quoted(key)}:`
    if (isSequence(item) && item.items.length > 0) return `${lead}\n${margin}${node(item, indent, indent)}`
    if (isMapping(item) && item.entries.size > 0) return `${lead}\n${margin}  ${node(item, indent + 2, indent + 2)}`
    return `${lead} ${node(item, indent + 2, indent + lead.length + 1)}`
  })
  return members.join(margin) || '{}\n'
}

function scalar(text: string, indent: number, column: number): string {
  const margin = ' '.repeat(indent)
  const fitsBlock = text.includes('\n') && !/ \n| $|[^\n -~\u00a0-\ud7ff]/.test(text)
  if (!fitsBlock) return `${folded(quoted(text), margin, column)}\n`
  const chomping = !text.endsWith('\n') ? '-' : /(^|\n)\n$/.test(text) ? '+' : ''
  const lines = text.replace(/\n$/, '').split('\n')
  return `|${/^[ \n]/.test(text) ? '2' : ''}${chomping}\n${lines.map((line) => `${line && margin}${line}\n`).join('')}`
}

function quoted(text: string): string {
  const escape = (character: string): string =>
    `\\U${(character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(8, '0')}`
  return JSON.stringify(text).replace(/[\u{10000}-\u{10ffff}]/gu, escape)
}

/** Breaks a quoted text at the first space past the line's width. */
function folded(text: string, margin: string, column: number): string {
  let lineStart = -column
  return text.replace(/(?<=[^ ]) (?!"$)/g, (space, at: number) => {
    if (at - lineStart <= LINE_WIDTH) return space
    lineStart = at + 1 - margin.length
    return `\n${margin}${text[at + 1] === ' ' ? '\\' : ''}`
  })
}
