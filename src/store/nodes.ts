import { takesAllocations, type Node, type NodeIdentity } from '../domain/nodes/node.ts'
import { rangeClause, type Range } from './range.ts'
import { RecordTable } from './record-table.ts'
import { prefixEnd } from './sql.ts'

export class NodeTable extends RecordTable<Node> {
  protected readonly name = 'nodes'

  get(id: string): Node | undefined {
    return this.first('WHERE id = ?', id)
  }

  named(name: string): Node | undefined {
    return this.first('WHERE name = ?', name)
  }

  /** node-2 before node-10. */
  all(): Node[] {
    return this.select('ORDER BY length(name), name')
  }

  page(prefix: string, range: Range): Node[] {
    const { clause, values } = rangeClause(range)
    return this.select(`WHERE id >= :prefix AND id < :end ${clause}`, { ...values, prefix, end: prefixEnd(prefix) })
  }

  size(): number {
    return this.count('')
  }

  /** The nodes that take new allocations, node-2 before node-10. */
  open(): NodeIdentity[] {
    return this.sql.all('SELECT id, name, datacenter FROM nodes WHERE takes_allocations ORDER BY length(name), name')
  }

  draining(): Node[] {
    return this.select('WHERE is_draining ORDER BY name')
  }

  /** A node whose drain is due to be looked at. */
  nextDrain(now: number): Node | undefined {
    return this.first('INDEXED BY due_drains WHERE drain_due_at <= ? ORDER BY name', now)
  }

  nextDrainTime(): number | undefined {
    return this.sql.value('SELECT min(drain_due_at) FROM nodes WHERE drain_due_at IS NOT NULL')
  }

  /** Nomad's API never shows this, so it takes no index. */
  setDrainDue(id: string, dueAt: number | null): void {
    this.ledger.atomically(() => this.sql.run('UPDATE nodes SET drain_due_at = ? WHERE id = ?', dueAt, id))
  }

  put(node: Node): Node {
    const record = this.stamped(node)
    const { id, name, datacenter, drain } = record
    const flags = { takes_allocations: Number(takesAllocations(record)), is_draining: Number(drain !== null) }
    this.save({ id, name }, { datacenter, ...flags }, record)
    this.ledger.changed({ kind: 'node', namespace: '', id, record })
    return record
  }

  delete(record: Node): void {
    this.sql.run('DELETE FROM nodes WHERE id = ?', record.id)
    this.ledger.changed({ kind: 'node', namespace: '', id: record.id, record, deleted: true })
  }
}
