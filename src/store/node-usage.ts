import { Table } from './table.ts'

/**
 * How much of each resource the allocations on each node take, so that a plan need not read them. It says nothing that
 * they do not, so it takes no index.
 */
export class NodeUsageTable extends Table {
  get(nodeId: string, resource: string): number {
    return this.sql.value('SELECT amount FROM node_usage WHERE resource = ? AND node_id = ?', resource, nodeId) ?? 0
  }

  /** The `jobKey` of the job that took some of it last. */
  lastTaker(nodeId: string, resource: string): string | undefined {
    return this.sql.value('SELECT job_key FROM node_usage WHERE resource = ? AND node_id = ?', resource, nodeId)
  }

  nodesUsing(resource: string): string[] {
    return this.sql.column('SELECT node_id FROM node_usage WHERE resource = ?', resource)
  }

  take(nodeId: string, resource: string, amount: number, jobKey: string): void {
    const values = [amount, jobKey, resource, nodeId]
    const update = 'UPDATE OR FAIL node_usage SET amount = amount + ?, job_key = ? WHERE resource = ? AND node_id = ?'
    const insert = 'INSERT OR FAIL INTO node_usage (amount, job_key, resource, node_id) VALUES (?, ?, ?, ?)'
    if (this.sql.run(update, values) === 0) this.sql.run(insert, values)
  }

  free(nodeId: string, resource: string, amount: number): void {
    const values = [amount, resource, nodeId]
    const update = 'UPDATE OR FAIL node_usage SET amount = amount - ? WHERE resource = ? AND node_id = ?'
    const remove = 'DELETE FROM node_usage WHERE amount = ? AND resource = ? AND node_id = ?'
    if (this.sql.run(remove, values) === 0) this.sql.run(update, values)
  }
}
