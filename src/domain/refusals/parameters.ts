import { goQuote } from '../../lang/go-text.ts'
import { Refusal } from '../refusal.ts'

export function notABool(name: string, text: string, label: string): Refusal {
  const reason = `strconv.ParseBool: parsing ${goQuote(text)}: invalid syntax`
  return new Refusal(
    500,
    `Failed to parse value of ${label} (${text}) as a bool: ${reason}`,
    `Set ${name} to true or false.`,
  )
}

export function notAnInteger(name: string, text: string): Refusal {
  const reason = `strconv.Atoi: parsing ${goQuote(text)}: invalid syntax`
  return new Refusal(
    500,
    `Failed to parse value of "${name}" (${text}) as a int: ${reason}`,
    `Set ${name} to a whole number.`,
  )
}

export function notAUuid(noun: string): Refusal {
  const hint = 'The path takes a whole ID, not a name or its first characters. A list finds one by ?prefix=.'
  return new Refusal(500, `${noun} lookup failed: index error: UUID must be 36 characters`, hint)
}
