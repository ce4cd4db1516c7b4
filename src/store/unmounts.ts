import type { Claim, FailedUnmount } from '../domain/claims/claim.ts'
import { RecordTable } from './record-table.ts'

const OF_CLAIM = 'WHERE allocation_id = ? AND volume_id = ?'

/** Nomad's API never shows these, so a change takes no index. */
export class UnmountTable extends RecordTable<FailedUnmount> {
  protected readonly name = 'unmounts'

  has({ allocationId, volumeId }: Claim): boolean {
    return this.exists(OF_CLAIM, allocationId, volumeId)
  }

  get(allocationId: string, volumeId: string): FailedUnmount | undefined {
    return this.first(OF_CLAIM, allocationId, volumeId)
  }

  put(unmount: FailedUnmount): void {
    const { allocationId, volumeId } = unmount.claim
    this.ledger.atomically(() => this.save({ allocation_id: allocationId, volume_id: volumeId }, {}, unmount))
  }

  delete({ allocationId, volumeId }: Claim): void {
    this.ledger.run(`DELETE FROM unmounts ${OF_CLAIM}`, allocationId, volumeId)
  }
}
