import type { NodeChange } from '../domain/nodes/node.ts'
import { RecordTable } from './record-table.ts'

/** What nodes have yet to tell the servers, oldest first. Nomad's API never shows this, so it takes no index. */
export class NodeReportTable extends RecordTable<NodeChange> {
  protected readonly name = 'node_reports'

  add(report: NodeChange, dueAt: number): void {
    const insert = 'INSERT OR FAIL INTO node_reports (node_id, subject, due_at, record) VALUES (?, ?, ?, ?)'
    this.ledger.atomically(() =>
      this.sql.run(insert, report.nodeId, report.volume?.name ?? null, dueAt, JSON.stringify(report)),
    )
  }

  latestOn(nodeId: string, volumeName: string): NodeChange | undefined {
    return this.first('WHERE node_id = ? AND subject = ? ORDER BY rowid DESC', nodeId, volumeName)
  }

  /** A node that has a report due. */
  nextNodeId(now: number): string | undefined {
    return this.sql.value('SELECT node_id FROM node_reports WHERE due_at <= ? ORDER BY due_at, rowid LIMIT 1', now)
  }

  nextDueTime(): number | undefined {
    return this.sql.value('SELECT min(due_at) FROM node_reports')
  }

  /** A node tells all that it knows at once, so this gives the reports that are not yet due as well. */
  take(nodeId: string): NodeChange[] {
    const reports = this.select('WHERE node_id = ? ORDER BY rowid', nodeId)
    this.sql.run('DELETE FROM node_reports WHERE node_id = ?', nodeId)
    return reports
  }

  bringForward(latest: number): void {
    this.clamp(this.name, 'due_at', latest)
  }
}
