import type { Claim, FailedUnmount } from '../domain/claims/claim.ts'
import { RecordTable } from './record-table.ts'

const OF_CLAIM = 'WHERE allocation_id = ? AND volume_id = ?'

/** Nomad's API never shows these, so a change takes no index. */
export class UnmountTable extends RecordTable<FailedUnmount> {
  protected readonly name = 'unmounts'

  has({ allocationId, volumeId }: Claim): boolean {
    return this.exists(OF_CLAIM, allocationId, volumeId)
  }

  due(now: number): FailedUnmount[] {
    return this.select('WHERE due_at <= ? ORDER BY due_at, rowid', now)
  }

  taken(): FailedUnmount[] {
    return this.select('WHERE due_at IS NULL')
  }

  nextDueTime(): number | undefined {
    return this.sql.value('SELECT min(due_at) FROM unmounts')
  }

  /** Without a time, it is taken. */
  put(unmount: FailedUnmount, dueAt: number | null): void {
    const { allocationId, volumeId } = unmount.claim
    const key = { allocation_id: allocationId, volume_id: volumeId }
    this.ledger.atomically(() => this.save(key, { due_at: dueAt }, unmount))
  }

  delete({ allocationId, volumeId }: Claim): void {
    this.ledger.atomically(() => this.sql.run(`DELETE FROM unmounts ${OF_CLAIM}`, allocationId, volumeId))
  }

  bringForward(latest: number): void {
    this.clamp('unmounts', 'due_at', latest)
  }
}
