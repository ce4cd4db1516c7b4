import { InputError } from './input-error.ts'

const UUID_LENGTH = 36
const UUID_HYPHENS = 4

/** The start of a UUID as it is stored. Nomad reads it as whole bytes, in either case, wherever its hyphens are. */
export function parseUuidPrefix(text: string): string {
  // Lengths and faults are counted in bytes.
  const bytes = Buffer.from(text).toString('latin1')
  const digits = bytes.replaceAll('-', '')
  const hyphens = bytes.length - digits.length
  const stray = /[^\da-f]/i.exec(digits)?.[0]

  if (bytes.length > UUID_LENGTH) {
    throw new InputError(`Invalid UUID length. UUID have ${UUID_LENGTH} characters; got ${bytes.length}`)
  }
  if (hyphens > UUID_HYPHENS) throw new InputError(`UUID should have maximum of ${UUID_HYPHENS} "-"; got ${hyphens}`)
  if (digits.length % 2 === 1) throw new InputError('Input (without hyphens) must be even length')
  if (stray !== undefined) {
    const code = stray.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')
    throw new InputError(`Invalid UUID: encoding/hex: invalid byte: U+${code} '${stray}'`)
  }
  const groups = /^(.{0,8})(.{0,4})(.{0,4})(.{0,4})(.*)$/.exec(digits.toLowerCase())?.slice(1) ?? []
  return groups.filter((group) => group !== '').join('-')
}
