import { LimitError } from '../budget.ts'
import { LIMITS } from '../limits.ts'
import { converted, string } from './shape.ts'

/** A name or a glob in a control. */
export const shortText = converted(string, (text) => {
  if (text.length <= LIMITS.nameCharacters) return text
  throw new LimitError(`is longer than the limit of ${LIMITS.nameCharacters} characters`)
})
