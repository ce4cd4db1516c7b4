// A stretch of a list, so that a page costs what it holds and not what comes before it.

/** By namespace and then ID; by creation index and then ID; or by ID alone. */
export type Order = 'namespace' | 'age' | 'id'

/** A place in a list. Only the fields that its order uses count. */
export interface Position {
  id: string
  namespace?: string
  createIndex?: number
}

export interface Range {
  order: Order
  /** The first place to include, which need not exist. Without it, the range starts where the list does. */
  from?: Position
  reverse: boolean
  limit: number
}

/**
 * The end of a query whose WHERE clause has begun, and the values of its named parameters.
 * The table has the columns `namespace` and `create_index` if the order uses them.
 */
export function rangeClause(range: Range, idColumn = 'id'): { clause: string; values: Record<string, unknown> } {
  const { order, from, reverse, limit } = range
  const [columns, start] = {
    namespace: [['namespace', idColumn], ':fromNamespace, :fromId'] as const,
    age: [['create_index', idColumn], ':fromIndex, :fromId'] as const,
    id: [[idColumn], ':fromId'] as const,
  }[order]
  const condition = from ? `AND (${columns.join(', ')}) ${reverse ? '<=' : '>='} (${start})` : ''
  const sorting = columns.map((column) => (reverse ? `${column} DESC` : column)).join(', ')
  return {
    clause: `${condition} ORDER BY ${sorting} LIMIT :limit`,
    values: { fromNamespace: from?.namespace, fromIndex: from?.createIndex, fromId: from?.id, limit },
  }
}
