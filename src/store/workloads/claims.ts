import type { Claim } from '../../domain/claim.ts'
import { Table } from '../table.ts'

export class ClaimTable extends Table {
  ofVolume(namespace: string, volumeId: string): Claim[] {
    return this.sql.all(
      'SELECT allocation_id AS allocationId, node_id AS nodeId, mode FROM claims WHERE namespace = ? AND volume_id = ?',
      namespace,
      volumeId,
    )
  }
}
