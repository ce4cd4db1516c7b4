/** What is asked of a list. */
export interface Selection {
  /** A text that a row must hold, in any case. */
  search: string
  limit: number
}

export interface Selected<Row> {
  /** Of all that match. */
  total: number
  rows: Row[]
}

export function select<Row>(
  rows: Row[],
  { search, limit }: Selection,
  textsOf: (row: Row) => unknown[],
): Selected<Row> {
  const wanted = search.toLowerCase()
  const matching = wanted ? rows.filter((row) => textsOf(row).join(' ').toLowerCase().includes(wanted)) : rows
  return { total: matching.length, rows: matching.slice(0, limit) }
}
