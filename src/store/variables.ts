import { Secrets } from '../domain/secrets.ts'
import type { Items, Variable, VariableMetadata, VariableName } from '../domain/variables/variable.ts'
import { rangeClause, type Range } from './range.ts'
import { RecordTable } from './record-table.ts'
import { prefixEnd } from './sql.ts'

const BY_NAME = 'WHERE namespace = ? AND path = ?'
const EVERYTHING: Range = { order: 'namespace', reverse: false, limit: -1 }

/** The items have a column of their own, so that a list reads none of them. */
export class VariableTable extends RecordTable<VariableMetadata> {
  protected readonly name = 'variables'

  get({ namespace, path }: VariableName): Variable | undefined {
    const metadata = this.first(BY_NAME, namespace, path)
    const items = this.sql.value<string>(`SELECT items FROM variables ${BY_NAME}`, namespace, path) ?? '{}'
    return metadata && { ...metadata, items: new Secrets(JSON.parse(items) as Items) }
  }

  /** By namespace and then path, unless the range says otherwise. The namespace `*` spans all. */
  list(namespace = '*', prefix = '', range = EVERYTHING): VariableMetadata[] {
    const { clause, values } = rangeClause(range, 'path')
    const scope = namespace === '*' ? '' : 'namespace = :namespace AND'
    const wanted = { ...values, namespace, prefix, end: prefixEnd(prefix) }
    return this.select(`WHERE ${scope} path >= :prefix AND path < :end ${clause}`, wanted)
  }

  anyIn(namespace: string): boolean {
    return this.exists('WHERE namespace = ?', namespace)
  }

  /** The index of the write that last deleted it; 0 if none has. */
  deletedAt({ namespace, path }: VariableName): number {
    return this.sql.value<number>(`SELECT delete_index FROM deleted_variables ${BY_NAME}`, namespace, path) ?? 0
  }

  put(variable: Variable): Variable {
    const { items, ...record } = this.stamped(variable)
    const { namespace, path } = record
    this.save({ namespace, path }, { items: JSON.stringify(items.reveal()) }, record)
    this.ledger.changed({ kind: 'variable', namespace, id: path, record })
    return { ...record, items }
  }

  delete({ items: _items, ...record }: Variable): void {
    const { namespace, path } = record
    this.sql.run(`DELETE FROM variables ${BY_NAME}`, namespace, path)
    this.sql.run('REPLACE INTO deleted_variables VALUES (?, ?, ?)', namespace, path, this.ledger.index)
    this.ledger.changed({ kind: 'variable', namespace, id: path, record, deleted: true })
  }
}
