import type { Found } from '../cluster/search/search.ts'
import { bool, described, list, optional, record, slice, string, struct } from '../lang/shape/shape.ts'
import { queryMetaFields, type QueryMeta } from './query-meta.ts'

const fields = { ...queryMetaFields, Truncations: described(record(bool), 'Whether there may be more') }
const fuzzyMatchShape = struct('structs.FuzzyMatch', { ID: string, Scope: optional(list(string)) })

export const prefixSearchShape = struct('structs.SearchResponse', { ...fields, Matches: record(slice(string)) })
export const fuzzySearchShape = struct('structs.FuzzySearchResponse', {
  ...fields,
  Matches: record(list(fuzzyMatchShape)),
})

export function searchReply(
  found: Found<unknown>[],
  index: number,
): QueryMeta & { Matches: object; Truncations: object } {
  const Matches = Object.fromEntries(found.map(({ heading, matches }) => [heading, matches]))
  const Truncations = Object.fromEntries(found.map(({ heading, isTruncated }) => [heading, isTruncated]))
  return { Index: index, KnownLeader: true, LastContact: 0, Matches, NextToken: '', Truncations }
}
