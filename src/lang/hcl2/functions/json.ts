import { formatNumber, parseNumber } from '../numbers.ts'
import type { JsonNode } from '../../json/parse.ts'
import { isMapping, isNumber, isSequence, mapping, sequence, sortedEntries, type Value } from '../values.ts'

/** With sorted keys, and with the escapes that make Go's JSON safe in HTML. */
export function jsonOf(value: Value): string {
  if (isNumber(value)) return formatNumber(value)
  if (isSequence(value)) return `[${value.items.map(jsonOf).join()}]`
  if (isMapping(value))
    return `{${sortedEntries(value)
      .map(([key, item]) => `${jsonOf(key)}:${jsonOf(item)}`)
      .join()}}`
  const escape = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`
  return JSON.stringify(value).replace(/[<>&\u2028\u2029]/g, escape)
}

export function valueOfJson(node: JsonNode): Value {
  if (node === null || typeof node !== 'object') return node
  if (Array.isArray(node)) return sequence('tuple', node.map(valueOfJson))
  if ('number' in node) return parseNumber(node.number)
  return mapping(
    'object',
    node.entries.map(([key, item]) => [key, valueOfJson(item)]),
  )
}
