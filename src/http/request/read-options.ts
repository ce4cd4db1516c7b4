import { badIndex, badPageSize, badStale, badWait } from '../../domain/refusals/queries.ts'
import { millisOf, parseDuration } from '../../lang/duration.ts'
import { parseBool } from '../../lang/go-text.ts'
import { parseInteger, type Int64 } from '../../lang/int64.ts'

const DEFAULT_WAIT_MS = 5 * 60_000
const LONGEST_WAIT_MS = 10 * 60_000

export interface ReadOptions {
  /** The read waits until its own index is past this one. 0 does not wait. */
  index: Int64
  waitMs: number
  /** 0 is all. */
  perPage: number
}

const NONE_GIVEN: ReadOptions = { index: 0, waitMs: DEFAULT_WAIT_MS, perPage: 0 }

/** The parameters that every read takes, refused in Nomad's order. An empty value counts as none. */
export function readOptionsOf(query: URLSearchParams): ReadOptions {
  if (query.size === 0) return NONE_GIVEN
  if (parseBool(query.get('stale') || 'true') === undefined) throw badStale()
  const perPage = parseInteger(query.get('per_page') || '0', 32, true)
  if (perPage === undefined) throw badPageSize()
  const waitMs = waitOf(query.get('wait'))
  const index = parseInteger(query.get('index') || '0', 64, false)
  if (index === undefined) throw badIndex()
  return { index, waitMs, perPage: Number(perPage) }
}

/** The `beforeAuth` of a read that never blocks: Nomad refuses a bad option there too. */
export function checkReadOptions({ query }: { query: URLSearchParams }): void {
  readOptionsOf(query)
}

function waitOf(text: string | null): number {
  try {
    const ms = text ? millisOf(parseDuration(text)) : 0
    return ms > 0 ? Math.min(ms, LONGEST_WAIT_MS) : DEFAULT_WAIT_MS
  } catch {
    throw badWait()
  }
}
