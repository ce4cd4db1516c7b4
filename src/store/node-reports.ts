import type { NodeChange } from '../domain/nodes/node.ts'
import { RecordTable } from './record-table.ts'

/** What nodes have yet to tell the servers, oldest first. Nomad's API never shows this, so it takes no index. */
export class NodeReportTable extends RecordTable<NodeChange> {
  protected readonly name = 'node_reports'

  add(report: NodeChange): void {
    const insert = 'INSERT OR FAIL INTO node_reports (node_id, subject, record) VALUES (?, ?, ?)'
    this.ledger.run(insert, report.nodeId, report.volume?.name ?? null, JSON.stringify(report))
  }

  anyOn(nodeId: string): boolean {
    return this.exists('WHERE node_id = ?', nodeId)
  }

  latestOn(nodeId: string, volumeName: string): NodeChange | undefined {
    return this.first('WHERE node_id = ? AND subject = ? ORDER BY rowid DESC', nodeId, volumeName)
  }

  /** A node tells all that it knows at once. */
  take(nodeId: string): NodeChange[] {
    const reports = this.select('WHERE node_id = ? ORDER BY rowid', nodeId)
    this.sql.run('DELETE FROM node_reports WHERE node_id = ?', nodeId)
    return reports
  }
}
