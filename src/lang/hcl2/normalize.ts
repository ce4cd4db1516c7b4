// Unicode's NFC, as Go's norm package makes it.

const MOST_NON_STARTERS = 30
const LONG_RUN = new RegExp(`\\p{M}{${MOST_NON_STARTERS + 1}}`, 'u')
const GRAPHEME_JOINER = '\u034f'
const [LOWEST_CLASS, HIGHEST_CLASS] = ['\u0334', '\u0345']

/** Sorting a run of combining marks takes quadratic time, so Go cuts each after 30, as Unicode's stream-safe form does. */
export function normalize(text: string): string {
  return (LONG_RUN.test(text) ? streamSafe(text) : text).normalize()
}

function streamSafe(text: string): string {
  const known = new Map<string, boolean>()
  let [count, runEnd] = [0, 0]
  return text.replace(/\p{M}/gu, (mark, at: number) => {
    if (!known.has(mark)) known.set(mark, isNonStarter(mark))
    count = known.get(mark) ? (at === runEnd ? count : 0) + 1 : 0
    runEnd = at + mark.length
    if (count <= MOST_NON_STARTERS) return mark
    count = 1
    return GRAPHEME_JOINER + mark
  })
}

/** JavaScript does not tell a mark's combining class, but other marks are sorted past it unless that is 0. */
function isNonStarter(mark: string): boolean {
  return !(HIGHEST_CLASS + mark + LOWEST_CLASS).normalize('NFD').startsWith(HIGHEST_CLASS)
}
