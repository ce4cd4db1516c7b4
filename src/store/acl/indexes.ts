import type { Indexed } from '../../domain/acl/records.ts'

export interface IndexColumns {
  create_index: number
  modify_index: number
}

export function indexesOf(row: IndexColumns): Indexed {
  return { createIndex: row.create_index, modifyIndex: row.modify_index }
}

/** The draft as the write `index` stores it, in place of `earlier` if there is one. */
export function stamped<Draft>(draft: Draft, earlier: Indexed | undefined, index: number): Draft & Indexed {
  return { ...draft, createIndex: earlier?.createIndex ?? index, modifyIndex: index }
}
