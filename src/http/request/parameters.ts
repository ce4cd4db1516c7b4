// Values in a path or a query that Nomad parses, each refused in its words.
import { notABool, notAnInteger } from '../../domain/refusals/parameters.ts'
import { parseBool } from '../../lang/go-text.ts'
import { parseInteger } from '../../lang/int64.ts'

/** False when it is absent or empty. `label` is how Nomad's error names it. */
export function boolParameter(query: URLSearchParams, name: string, label = `"${name}"`): boolean {
  const text = query.get(name) || 'false'
  const value = parseBool(text)
  if (value === undefined) throw notABool(name, text, label)
  return value
}

export function intParameter(query: URLSearchParams, name: string): number | undefined {
  const text = query.get(name)
  if (!text) return undefined
  const value = parseInteger(text, 64, true)
  if (value === undefined) throw notAnInteger(name, text)
  return Number(value)
}
