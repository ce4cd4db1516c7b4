import { LimitError } from '../budget.ts'
import { LIMITS } from '../limits.ts'
import { converted, string } from './shape.ts'

/** A name, a glob or a message in a control. */
export const shortText = converted(string, (text) => {
  if (text.length <= LIMITS.textLength) return text
  throw new LimitError(`is longer than the limit of ${LIMITS.textLength} characters`)
})
