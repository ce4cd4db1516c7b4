import { LimitError } from '../budget.ts'
import { LIMITS } from '../limits.ts'
import { converted, string, type Shape } from './shape.ts'

export function textUpTo(characters: number): Shape<string> {
  return converted(string, (text) => {
    if (text.length <= characters) return text
    throw new LimitError(`is longer than the limit of ${characters} characters`)
  })
}

/** A name or a glob in a control. */
export const shortText = textUpTo(LIMITS.nameCharacters)
