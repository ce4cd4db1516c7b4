// Searches that take time in proportion to the text. V8's own look at only the last 250 characters of what they seek,
// and past that can take a minute over a megabyte.

const LONGEST_FOR_V8 = 250

export function includesText(text: string, sought: string): boolean {
  return sought.length <= LONGEST_FOR_V8 ? text.includes(sought) : splitText(text, sought).length > 1
}

/** As `String.split`, by the method of Knuth, Morris and Pratt. */
export function splitText(text: string, separator: string): string[] {
  if (separator.length <= LONGEST_FOR_V8 || separator.length > text.length) return text.split(separator)
  /** For each prefix of the separator, the length of the longest shorter one that ends it. */
  const fallback = new Uint32Array(separator.length + 1)
  function extend(matched: number, code: number): number {
    while (matched > 0 && separator.charCodeAt(matched) !== code) matched = fallback[matched] ?? 0
    return separator.charCodeAt(matched) === code ? matched + 1 : 0
  }
  for (let at = 1; at < separator.length; at++) fallback[at + 1] = extend(fallback[at] ?? 0, separator.charCodeAt(at))

  const parts: string[] = []
  let [start, matched] = [0, 0]
  for (let at = 0; at < text.length; at++) {
    matched = extend(matched, text.charCodeAt(at))
    if (matched < separator.length) continue
    parts.push(text.slice(start, at + 1 - matched))
    start = at + 1
    matched = 0
  }
  return [...parts, text.slice(start)]
}
