// The forms that drivers demand of names and values.

export interface Form {
  /** For the hint, after "must be". */
  description: string
  test(text: string): boolean
}

export function matching(pattern: RegExp, description: string): Form {
  return { description, test: (text) => pattern.test(text) }
}

export function oneOf(...choices: string[]): Form {
  return { description: choices.map((choice) => `"${choice}"`).join(' or '), test: (text) => choices.includes(text) }
}

/** Items with commas between them. */
export function listOf(item: RegExp, description: string): Form {
  return { description, test: (text) => text.split(',').every((each) => item.test(each)) }
}

export const NOT_EMPTY = matching(/./s, 'given a value, or left out')
export const INTEGER = matching(/^[+-]?\d+$/, 'a whole number, with no unit')
export const BOOLEAN = matching(/^([01tfTF]|true|True|TRUE|false|False|FALSE)$/, '"true" or "false"')
