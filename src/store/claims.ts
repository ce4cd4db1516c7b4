import type { Claim, ClaimState } from '../domain/claims/claim.ts'
import { splitClaimKey } from '../domain/work.ts'
import { RecordTable } from './record-table.ts'

/** Claims are part of their volume: whoever adds or deletes one writes the volume too. Lists are oldest first. */
export class ClaimTable extends RecordTable<Claim> {
  protected readonly name = 'claims'
  protected override readonly key = ['allocation_id', 'volume_id']

  get(allocationId: string, volumeId: string): Claim | undefined {
    return this.one(allocationId, volumeId)
  }

  all(): Claim[] {
    return this.select('ORDER BY rowid')
  }

  ofVolume(namespace: string, volumeId: string): Claim[] {
    return this.select('WHERE namespace = ? AND volume_id = ? ORDER BY rowid', namespace, volumeId)
  }

  ofAllocation(allocationId: string): Claim[] {
    return this.select('WHERE allocation_id = ? ORDER BY rowid', allocationId)
  }

  ofVolumeOnNode(namespace: string, volumeId: string, nodeId: string): Claim[] {
    const clauses = 'INDEXED BY claims_by_node WHERE node_id = ? AND namespace = ? AND volume_id = ? ORDER BY rowid'
    return this.select(clauses, nodeId, namespace, volumeId)
  }

  /** Whether a claim that is still held uses the volume on the node; with `use`, in that very way. */
  anyHeld({ namespace, volumeId, nodeId }: Claim, use?: Claim['uses'][number]): boolean {
    return this.exists(
      `WHERE node_id = :nodeId AND namespace = :namespace AND volume_id = :volumeId AND state = 'held'
       AND (:use IS NULL OR :use IN (SELECT value FROM json_each(record, '$.uses')))`,
      { nodeId, namespace, volumeId, use: use ? JSON.stringify(use) : null },
    )
  }

  anyLeaving(nodeId: string): boolean {
    return this.exists("WHERE state <> 'held' AND state <> 'stuck' AND +node_id = ?", nodeId)
  }

  /** Any one claim of this kind on the volume. */
  holder(namespace: string, volumeId: string, mode: Claim['mode']): Claim | undefined {
    return this.first('WHERE namespace = ? AND volume_id = ? AND mode = ?', namespace, volumeId, mode)
  }

  isClaimed(namespace: string, volumeId: string): boolean {
    return this.exists('WHERE namespace = ? AND volume_id = ?', namespace, volumeId)
  }

  /** How many of a plugin's volumes the node holds. */
  countVolumes(pluginId: string, nodeId: string): number {
    const select = 'SELECT count(DISTINCT namespace || ? || volume_id) FROM claims WHERE node_id = ? AND plugin_id = ?'
    return this.sql.column<number>(select, '.', nodeId, pluginId)[0] ?? 0
  }

  inState(state: Exclude<ClaimState, 'held'>): Claim[] {
    return this.select("INDEXED BY leaving_claims WHERE state <> 'held' AND state = ? ORDER BY rowid", state)
  }

  /** By their `claimKey`. */
  among(keys: readonly string[]): Claim[] {
    const pairs = keys.map(splitClaimKey)
    if (pairs.length <= 1) return pairs.flatMap((pair) => this.get(...pair) ?? [])
    const wanted = 'SELECT value ->> 0, value ->> 1 FROM json_each(?)'
    return this.select(`WHERE (allocation_id, volume_id) IN (${wanted}) ORDER BY rowid`, JSON.stringify(pairs))
  }

  add(claim: Claim): void {
    this.update(claim)
    this.ledger.changed({ kind: 'claim', namespace: claim.namespace, id: claim.volumeId, record: claim })
  }

  /** For how far a claim has come, which Nomad's API does not show. */
  update(claim: Claim): void {
    const { namespace, volumeId, allocationId, pluginId, nodeId, mode, state } = claim
    const keys = { namespace, volume_id: volumeId, allocation_id: allocationId, plugin_id: pluginId, node_id: nodeId }
    this.save({ ...keys, mode }, { state }, claim)
  }

  delete(claim: Claim): void {
    const { namespace, allocationId, volumeId } = claim
    this.remove(allocationId, volumeId)
    this.ledger.changed({ kind: 'claim', namespace, id: volumeId, record: claim, deleted: true })
  }
}
