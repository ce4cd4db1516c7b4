import type { Draft } from '../domain/acl/records.ts'
import { BUILT_IN_POOLS, type NodePool } from '../domain/nodes/pool.ts'
import { compareBytes } from '../lang/go-text.ts'
import { decodeOwnJson, encodeJson } from '../lang/json/encode.ts'
import { stamped } from './acl/indexes.ts'
import type { Range } from './range.ts'
import { prefixEnd } from './sql.ts'
import { Table } from './table.ts'

export class NodePoolTable extends Table {
  get(name: string): NodePool | undefined {
    return BUILT_IN_POOLS.find((pool) => pool.name === name) ?? this.#select('WHERE name = ?', name)[0]
  }

  /** In order of name. */
  list(prefix = ''): NodePool[] {
    const builtIn = BUILT_IN_POOLS.filter(({ name }) => name.startsWith(prefix))
    const stored = this.#select('WHERE name >= ? AND name < ?', prefix, prefixEnd(prefix))
    return [...builtIn, ...stored].sort((a, b) => compareBytes(a.name, b.name))
  }

  page(prefix: string, { from, reverse, limit }: Range): NodePool[] {
    const pools = reverse ? this.list(prefix).reverse() : this.list(prefix)
    return pools.filter(({ name }) => !from || compareBytes(name, from.id) * (reverse ? -1 : 1) >= 0).slice(0, limit)
  }

  put(draft: Draft<NodePool>): NodePool {
    const record = stamped(draft, this.get(draft.name), this.ledger.index)
    this.sql.run('REPLACE INTO node_pools (name, record) VALUES (?, ?)', record.name, encodeJson(record))
    this.ledger.changed({ kind: 'nodePool', namespace: '', id: record.name, record })
    return record
  }

  delete(record: NodePool): void {
    this.sql.run('DELETE FROM node_pools WHERE name = ?', record.name)
    this.ledger.changed({ kind: 'nodePool', namespace: '', id: record.name, record, deleted: true })
  }

  #select(clauses: string, ...values: unknown[]): NodePool[] {
    const texts = this.sql.column<string>(`SELECT record FROM node_pools ${clauses}`, ...values)
    return texts.map((text) => decodeOwnJson<NodePool>(text))
  }
}
