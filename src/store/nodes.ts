import { isDeepStrictEqual } from 'node:util'
import {
  takesAllocations,
  type Node,
  type NodeIdentity,
  type NodeTraits,
  type NodeVolume,
} from '../domain/nodes/node.ts'
import { memoised } from '../lang/collections.ts'
import { rangeClause, type Range } from './range.ts'
import { RecordTable } from './record-table.ts'
import { prefixEnd } from './sql.ts'

/** For the tracker, the open nodes are one row. Most writes to a node are of events and plugins, and leave it alone. */
const OPEN_NODES = 'open nodes'

export class NodeTable extends RecordTable<Node> {
  protected readonly name = 'nodes'
  protected override readonly key = ['id']

  get(id: string): Node | undefined {
    return this.one(id)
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
  open(): readonly NodeIdentity[] {
    const read = (): NodeIdentity[] => this.#identities('WHERE takes_allocations ORDER BY length(name), name')
    return this.cached(OPEN_NODES, () => this.sql.tracker.readRow(OPEN_NODES, read))
  }

  /** Whether or not they take allocations. */
  inOrderOfId(): NodeIdentity[] {
    return this.#identities('ORDER BY id')
  }

  anyIn(pool: string): boolean {
    return this.exists("WHERE traits ->> 'pool' = ?", pool)
  }

  anyOutside(pool: string): boolean {
    return this.exists("WHERE traits ->> 'pool' <> ?", pool)
  }

  /** `isRoutine` where only its events or its plugins have changed, which is no news to work that waits for a node. */
  put(node: Node, { isRoutine = false } = {}): Node {
    const record = this.stamped(node)
    this.update(record)
    this.ledger.changed({ kind: 'node', namespace: '', id: record.id, record, isRoutine })
    return record
  }

  /** For what only the node itself knows so far, which takes no index. */
  update(record: Node): void {
    const [before, columns] = [this.get(record.id), columnsOf(record)]
    this.save({ id: record.id, name: record.name }, columns, record)
    if (!before || !isDeepStrictEqual(columnsOf(before), columns)) this.sql.tracker.wroteRow(OPEN_NODES)
  }

  delete(record: Node): void {
    this.sql.run('DELETE FROM nodes WHERE id = ?', record.id)
    this.sql.tracker.wroteRow(OPEN_NODES)
    this.ledger.changed({ kind: 'node', namespace: '', id: record.id, record, deleted: true })
  }

  /** Most nodes have the same traits, which are thus parsed once. */
  #identities(clauses: string): NodeIdentity[] {
    const rows = this.sql.all<Record<keyof NodeIdentity, string>>(
      `SELECT id, name, datacenter, traits FROM nodes ${clauses}`,
    )
    const parsed = memoised((text: string) => JSON.parse(text) as NodeTraits)
    return rows.map(({ id, name, datacenter, traits }) => ({ id, name, datacenter, traits: parsed(traits) }))
  }
}

function columnsOf(node: Node): { datacenter: string; traits: string; takes_allocations: number } {
  const { datacenter, traits } = node
  return { datacenter, traits: JSON.stringify(traits), takes_allocations: Number(takesAllocations(node)) }
}

/** A node's host volumes are part of it: whoever changes one writes the node too. */
export class NodeVolumeTable extends RecordTable<NodeVolume> {
  protected readonly name = 'node_volumes'

  get(nodeId: string, name: string): NodeVolume | undefined {
    return this.first('WHERE node_id = ? AND name = ?', nodeId, name)
  }

  onNode(nodeId: string): NodeVolume[] {
    return this.select('WHERE node_id = ? ORDER BY name', nodeId)
  }

  put(record: NodeVolume): void {
    const { nodeId, name } = record
    this.ledger.changed({ kind: 'nodeVolume', namespace: '', id: nodeId, record, replaced: this.get(nodeId, name) })
    this.save({ node_id: nodeId, name }, {}, record)
  }

  delete(record: NodeVolume): void {
    const { nodeId, name } = record
    this.ledger.changed({ kind: 'nodeVolume', namespace: '', id: nodeId, record, replaced: record, deleted: true })
    this.sql.run('DELETE FROM node_volumes WHERE node_id = ? AND name = ?', nodeId, name)
  }
}
