// What decides when tasks end. Nomad's API shows none of it, so a change takes no index.
import type { ExitRule } from '../domain/allocations/exit-rule.ts'
import { Table } from './table.ts'

const RULE_PREFIX = 'exit-'

export class ExitRuleTable extends Table {
  /** Oldest first. Each task that starts asks for them. */
  all(): ExitRule[] {
    const select = 'SELECT record FROM exit_rules WHERE record IS NOT NULL ORDER BY number'
    return this.cached('', () => this.sql.column<string>(select).map((text) => JSON.parse(text) as ExitRule))
  }

  add(spec: Omit<ExitRule, 'id'>): ExitRule {
    const number = (this.sql.value<number>('SELECT max(number) FROM exit_rules') ?? 0) + 1
    const rule = { id: RULE_PREFIX + number, ...spec }
    this.sql.run('DELETE FROM exit_rules WHERE record IS NULL')
    this.sql.run('INSERT INTO exit_rules (number, record) VALUES (?, ?)', number, JSON.stringify(rule))
    return rule
  }

  update(rule: ExitRule): void {
    this.#set(rule, JSON.stringify(rule))
  }

  delete(rule: ExitRule): void {
    this.#set(rule, null)
  }

  #set({ id }: ExitRule, record: string | null): void {
    this.sql.run('UPDATE exit_rules SET record = ? WHERE number = ?', record, Number(id.slice(RULE_PREFIX.length)))
  }
}
