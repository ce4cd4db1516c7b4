import { createRequire } from 'node:module'
import type * as Re2 from 're2js'

export interface Pattern {
  /** Whether the pattern matches anywhere in the text. */
  test(text: string): boolean
}

/**
 * Compiles a regular expression in Go's syntax, which matches in linear time.
 * A bad one throws an error with Go's text, such as "error parsing regexp: missing closing ): `(`".
 */
export function compileRegexp(source: string): Pattern {
  // Loaded here, so that start-up does not pay for it.
  const { RE2JS } = createRequire(import.meta.url)('re2js') as typeof Re2
  return RE2JS.compile(source)
}
