// Values in a path or a query that Nomad parses, each refused in its words.
import { refusing, type Refusal } from '../../domain/refusal.ts'
import { notABool, notAnInteger, notAUuid } from '../../domain/refusals/parameters.ts'
import { badUuidPrefix } from '../../domain/refusals/queries.ts'
import { parseBool } from '../../lang/go-text.ts'
import type { InputError } from '../../lang/input-error.ts'
import { parseInteger } from '../../lang/int64.ts'
import { parseUuidPrefix } from '../../lang/uuid-prefix.ts'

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

/** A whole UUID as it is stored. `noun` starts Nomad's error, as in `node lookup failed`. */
export function uuidOf(noun: string, text: string): string {
  if (Buffer.byteLength(text) !== 36) throw notAUuid(noun)
  return uuidStartOf(noun, text)
}

export function uuidStartOf(noun: string, text: string): string {
  const refuse = (error: InputError): Refusal => badUuidPrefix(noun, error)
  return refusing(refuse, () => parseUuidPrefix(text))
}
