// `per_page`, `next_token`, `reverse` and `filter`, for every list that Nomad pages.
import { refusing } from '../../domain/refusal.ts'
import { inapplicableFilter, unreadableFilter } from '../../domain/refusals/queries.ts'
import { uuidStartOf } from '../../domain/uuids.ts'
import { compileFilter } from '../../lang/filter/filter.ts'
import { compareBytes } from '../../lang/go-text.ts'
import type { Shape } from '../../lang/shape/shape.ts'
import { bool, int, optional } from '../../lang/shape/shape.ts'
import type { Order, Position, Range } from '../../store/range.ts'
import type { Answer, RequestContext } from '../route.ts'
import { readOptionsOf } from './read-options.ts'

const BATCH_ROWS = 1000

/** For a paged route's `query`. */
export const PAGING_QUERY = {
  prefix: 'Only IDs that start with this',
  per_page: optional(int, 'At most this many entries; 0 is all'),
  next_token: 'Continues a list: the X-Nomad-Nexttoken of the page before',
  reverse: optional(bool, '`true` turns the order round, except for volumes and nodes'),
  filter: 'Only records for which this expression holds, such as `Name matches "^db"`',
}

export interface Listing<Row, Stub = unknown> {
  order: Order
  /** Nomad ignores `reverse` on some lists. */
  ignoresReverse?: boolean
  /** Called again, further on, until the page is full or it gives fewer rows than the range's limit. */
  rows(range: Range): Iterable<Row>
  position(row: Row): Position
  /** Whether the caller may see the row. */
  isVisible?(row: Row): boolean
  /** What a filter sees: the whole record as Nomad stores it. */
  stored: { shape: Shape; of(row: Row): unknown }
  stub(row: Row): Stub
}

export function page<Row, Stub = unknown>(
  { query }: Pick<RequestContext, 'query'>,
  listing: Listing<Row, Stub>,
): Answer & { body: Stub[] } {
  const { perPage } = readOptionsOf(query)
  const passes = filterOf(query.get('filter'), listing.stored)
  const reverse = query.get('reverse') === 'true' && !listing.ignoresReverse
  const body: Stub[] = []
  for (const row of rowsFrom(query.get('next_token') ?? '', listing, reverse, perPage)) {
    if (listing.isVisible?.(row) === false || !passes(row)) continue
    const isFull = perPage !== 0 && body.length >= perPage
    if (isFull) return { body, headers: { 'X-Nomad-Nexttoken': tokenOf(listing.order, listing.position(row)) } }
    body.push(listing.stub(row))
  }
  return { body }
}

/**
 * The `prefix` and order of a list whose IDs are UUIDs. `noun` starts Nomad's error, as in `alloc lookup failed`.
 * Lists that are otherwise by age go by ID once there is a prefix.
 */
export function uuidPrefixOf({ query }: Pick<RequestContext, 'query'>, noun: string): { prefix: string; order: Order } {
  const text = query.get('prefix') ?? ''
  return { prefix: uuidStartOf(noun, text), order: text ? 'id' : 'age' }
}

function filterOf<Row>(text: string | null, stored: Listing<Row>['stored']): (row: Row) => boolean {
  if (!text) return () => true
  const holds = refusing(unreadableFilter, () => compileFilter(text, stored.shape))
  return (row) => refusing(inapplicableFilter, () => holds(stored.of(row)))
}

function* rowsFrom<Row>(token: string, listing: Listing<Row>, reverse: boolean, perPage: number): Generator<Row> {
  const { order } = listing
  const from = token ? positionOf(order, token) : undefined
  // One row more than the page, to learn whether another page follows.
  const limit = perPage > 0 ? Math.min(perPage + 1, BATCH_ROWS) : BATCH_ROWS
  let hasStarted = !token || from !== undefined
  for (const row of batches(listing, { order, from, reverse, limit })) {
    // Nomad compares a token that names no position as plain text.
    hasStarted ||= compareBytes(tokenOf(order, listing.position(row)), token) * (reverse ? -1 : 1) >= 0
    if (hasStarted) yield row
  }
}

function* batches<Row>(listing: Listing<Row>, first: Range): Generator<Row> {
  let range = first
  for (;;) {
    let count = 0
    let last: Row | undefined
    for (last of listing.rows(range)) {
      // A later batch starts with the last row of the one before.
      if (++count > 1 || range === first) yield last
    }
    if (last === undefined || count < range.limit) return
    range = { ...first, from: listing.position(last), limit: BATCH_ROWS }
  }
}

function tokenOf(order: Order, { namespace, createIndex, id }: Position): string {
  if (order === 'id') return id
  return `${order === 'age' ? createIndex : namespace}.${id}`
}

/** Comparing a token by its parts makes paging end. As plain text, `ns-a.x` would sort before `ns.x`, which it follows. */
function positionOf(order: Order, token: string): Position | undefined {
  if (order === 'id') return { id: token }
  const [group = '', ...rest] = token.split('.')
  const id = rest.join('.')
  if (order === 'namespace') return { namespace: group, id }
  return rest.length > 0 && /^\d+$/.test(group) ? { createIndex: Number(group), id } : undefined
}
