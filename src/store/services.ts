import type { Registration, ServiceRegistration } from '../domain/services/registration.ts'
import { rangeClause, type Range } from './range.ts'
import { RecordTable } from './record-table.ts'

export class ServiceTable extends RecordTable<ServiceRegistration> {
  protected readonly name = 'services'

  get(namespace: string, id: string): ServiceRegistration | undefined {
    return this.first('WHERE namespace = ? AND id = ?', namespace, id)
  }

  /** `*` spans all. */
  inNamespace(namespace: string): ServiceRegistration[] {
    const order = 'ORDER BY namespace, name, id'
    return namespace === '*' ? this.select(order) : this.select(`WHERE namespace = ? ${order}`, namespace)
  }

  named(namespace: string, name: string, range: Range): ServiceRegistration[] {
    const { clause, values } = rangeClause(range)
    return this.select(`WHERE namespace = :namespace AND name = :name ${clause}`, { ...values, namespace, name })
  }

  ofJob(namespace: string, jobId: string): ServiceRegistration[] {
    return this.select('INDEXED BY services_by_job WHERE namespace = ? AND job_id = ? ORDER BY id', namespace, jobId)
  }

  ofAllocation(allocationId: string): ServiceRegistration[] {
    return this.select('WHERE allocation_id = ? ORDER BY id', allocationId)
  }

  /** `createIndex` is 0 for a new one. */
  put(registration: Registration, createIndex: number): void {
    const record = this.stamped({ ...registration, createIndex })
    const { namespace, id, name, jobId, allocationId } = record
    this.save({ namespace, id }, { name, job_id: jobId, allocation_id: allocationId }, record)
    this.ledger.changed({ kind: 'service', namespace, id, record })
  }

  delete(record: ServiceRegistration): void {
    const { namespace, id } = record
    this.sql.run('DELETE FROM services WHERE namespace = ? AND id = ?', namespace, id)
    this.ledger.changed({ kind: 'service', namespace, id, record, deleted: true })
  }
}
