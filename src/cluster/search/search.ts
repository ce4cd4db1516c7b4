// Nomad looks at the first few candidates only, and picks its matches from those. So a search can miss what exists.
import { groupBy } from '../../lang/collections.ts'
import { compareBytes } from '../../lang/go-text.ts'
import { InputError } from '../../lang/input-error.ts'
import { parseUuidPrefix } from '../../lang/uuid-prefix.ts'
import type { Store } from '../../store/store.ts'
import { SOURCES, type Context, type Entry } from './contexts.ts'
import type { Term } from './terms.ts'

const MOST_CANDIDATES = 20
const MOST_TERMS = 100

export interface Search {
  store: Store
  context: Context
  namespace: string
  /** Whether the caller may see what lies in a namespace. Undefined if they may see all. */
  sees?: (namespace: string) => boolean
}

export interface Found<Matches> {
  heading: string
  /** Undefined leaves the heading out of the matches. */
  matches?: Matches
  /** Undefined leaves the heading out of the truncations. */
  isTruncated?: boolean
}

export interface FuzzyMatch {
  ID: string
  Scope?: string[]
}

/** Finds nothing, not even a heading, where the prefix cannot start one of the context's UUIDs. */
export function searchByPrefix(search: Search, prefix: string): Found<string[] | null>[] {
  const start = startOfCandidates(search.context, prefix)
  if (start === undefined) return []
  const { entriesEverywhere } = SOURCES[search.context]
  const namespace = entriesEverywhere ? '*' : search.namespace
  const { entries, hasMore } = candidates({ ...search, namespace }, start, entriesEverywhere)
  const ids = entries.map(({ id }) => id).filter((id) => id.startsWith(prefix))
  return [{ heading: search.context, matches: ids.length > 0 ? ids : null, isTruncated: hasMore }]
}

/** Nomad looks a prefix up in whole bytes of a UUID, and so shortens one of odd length, in all contexts but jobs. */
function startOfCandidates(context: Context, prefix: string): string | undefined {
  if (context === 'jobs') return prefix
  const isOdd = Buffer.byteLength(prefix.replaceAll('-', '')) % 2 === 1
  const start = isOdd ? [...prefix].slice(0, -1).join('') : prefix
  try {
    return SOURCES[context].hasUuids ? parseUuidPrefix(start) : start
  } catch (error) {
    if (error instanceof InputError) return undefined
    throw error
  }
}

/** `prefix` narrows the candidates, but only in a context whose IDs are what is matched. */
export function searchByText(search: Search, text: string, prefix: string): Found<FuzzyMatch[]>[] {
  const { context } = search
  const start = SOURCES[context].hasTerms ? '' : startOfCandidates(context, prefix)
  if (start === undefined) return []
  const { entries, hasMore } = candidates(search, start)
  if (!SOURCES[context].hasTerms) {
    const matches = entries.filter(({ id }) => id.startsWith(text)).map(({ id }) => ({ ID: id }))
    return [{ heading: context, matches, isTruncated: hasMore }]
  }

  const wanted = text.toLowerCase()
  const hits = entries.map(({ terms = [] }) => terms.filter((term) => term.text.toLowerCase().includes(wanted)))
  const found = new Map<string, Found<FuzzyMatch[]>>([[context, { heading: context, isTruncated: false }]])
  for (const [heading, terms] of groupBy(hits.flat(), (term) => term.heading ?? context)) {
    const lastCandidateHit = hits.at(-1)?.some((term) => terms.includes(term)) ?? false
    const isTruncated = terms.length > MOST_TERMS || (hasMore && lastCandidateHit)
    const matches = ranked(terms.slice(0, MOST_TERMS), wanted).map(({ text, scope }) => ({ ID: text, Scope: scope }))
    // The headings of a job's parts appear among the truncations only when they are truncated.
    found.set(heading, { heading, matches, isTruncated: heading === context || isTruncated ? isTruncated : undefined })
  }
  return [...found.values()]
}

function candidates({ store, context, namespace, sees }: Search, prefix: string, entriesOf = SOURCES[context].entries) {
  const mayHideSome = sees !== undefined && namespace === '*'
  const limit = mayHideSome ? -1 : MOST_CANDIDATES + 1
  const isVisible = (entry: Entry): boolean => entry.namespace === undefined || (sees?.(entry.namespace) ?? true)
  const entries = entriesOf(store, { namespace, prefix, limit }).filter(isVisible)
  return { entries: entries.slice(0, MOST_CANDIDATES), hasMore: entries.length > MOST_CANDIDATES }
}

/** The earliest match first, then the shortest text. */
function ranked(terms: Term[], wanted: string): Term[] {
  const place = ({ text }: Term): number => text.toLowerCase().indexOf(wanted)
  return terms.toSorted((a, b) => place(a) - place(b) || a.text.length - b.text.length || compareBytes(a.text, b.text))
}
