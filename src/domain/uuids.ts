// IDs in a request, read as Nomad's lookups read them.
import type { InputError } from '../lang/input-error.ts'
import { parseUuidPrefix } from '../lang/uuid-prefix.ts'
import { refusing, type Refusal } from './refusal.ts'
import { notAUuid } from './refusals/parameters.ts'
import { badUuidPrefix } from './refusals/queries.ts'

/** A whole UUID as it is stored. `noun` starts Nomad's error, as in `node lookup failed`. */
export function uuidOf(noun: string, text: string): string {
  if (Buffer.byteLength(text) !== 36) throw notAUuid(noun)
  return uuidStartOf(noun, text)
}

export function uuidStartOf(noun: string, text: string): string {
  const refuse = (error: InputError): Refusal => badUuidPrefix(noun, error)
  return refusing(refuse, () => parseUuidPrefix(text))
}
