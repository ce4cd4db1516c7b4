// JSON with 64-bit integers as bigints. Written apart from src/, so that the tests do not trust the code they check.

/** Matches each string and number of a JSON text. */
export const SCALAR = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g
const MARK = 'bigint:'

const isUnsafeInteger = (token: string) => /^-?\d+$/.test(token) && !Number.isSafeInteger(Number(token))

export function parseExact(text: string): any {
  const marked = text.replace(SCALAR, (token) => (isUnsafeInteger(token) ? `"${MARK}${token}"` : token))
  return JSON.parse(marked, (_key, value) =>
    typeof value === 'string' && value.startsWith(MARK) ? BigInt(value.slice(MARK.length)) : value,
  )
}

export function stringifyExact(value: unknown): string {
  const marked = JSON.stringify(value, (_key, item) => (typeof item === 'bigint' ? `${MARK}${item}` : item))
  return marked?.replace(new RegExp(`"${MARK}(-?\\d+)"`, 'g'), '$1')
}
