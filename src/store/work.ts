// The one queue of background work. Nomad's API never shows it, so a change takes no index.
import { claimKey, jobKey, type Work, type WorkKind } from '../domain/work.ts'
import type { Change } from './changes.ts'
import type { Ledger } from './ledger.ts'
import type { Sql } from './sql.ts'
import { Table } from './table.ts'

export interface Timing {
  dueAt: number | null
  /** The whole wait, in milliseconds, which recovery never lets it exceed. Without one, that is the lag. */
  delay?: number
  /** Of those that are due at one time, the lowest goes first, and then the one that was scheduled first. */
  rank?: number
}

const SELECT = 'SELECT kind, subject, state, due_at AS dueAt FROM work'
const IN_TURN = 'ORDER BY due_at, rank, rowid'
const WAKE =
  "UPDATE work SET due_at = :dueAt WHERE kind = :kind AND state = 'asleep' AND coalesce(due_at > :dueAt, TRUE)"

export class WorkTable extends Table {
  /** Hears of each piece of work that leaves the queue. */
  onRemove: (kind: WorkKind, subject: string) => void = () => {}
  /** Every operation asks for these several times, and few change between two questions. */
  readonly #nextDueTimes = new Map<WorkKind, number>()

  constructor(sql: Sql, ledger: Ledger) {
    super(sql, ledger)
    ledger.observe((notice) => notice === 'everything' && this.#nextDueTimes.clear())
    ledger.onDelete = (change) => this.#cancelWith(change)
  }

  get(kind: WorkKind, subject: string): Work | undefined {
    return this.sql.get(`${SELECT} WHERE subject = ? AND kind = ?`, subject, kind)
  }

  /** Whatever their state or time. */
  ofKind(kind: WorkKind): Work[] {
    return this.sql.all(`${SELECT} WHERE kind = ? ${IN_TURN}`, kind)
  }

  /** Those that are due by `time`, in their turn. */
  due(kind: WorkKind, time: number, limit = -1): Work[] {
    if (this.nextDueTime(kind) > time) return []
    return this.sql.all(`${SELECT} WHERE kind = ? AND due_at <= ? ${IN_TURN} LIMIT ?`, kind, time, limit)
  }

  /** Infinity if none has a time. Unlike `due`, a cached read may not depend on this. */
  nextDueTime(kind: WorkKind): number {
    let time = this.#nextDueTimes.get(kind)
    if (time === undefined) {
      time = this.sql.value<number>('SELECT min(due_at) FROM work WHERE kind = ?', kind) ?? Infinity
      this.#nextDueTimes.set(kind, time)
    }
    return time
  }

  kindsAsleep(): WorkKind[] {
    return this.sql.column("SELECT DISTINCT kind FROM work WHERE state = 'asleep'")
  }

  /** Replaces any work of this kind on the subject. */
  put(kind: WorkKind, subject: string, state: Work['state'], { dueAt, delay, rank = 0 }: Timing): void {
    const replace = 'REPLACE INTO work (subject, kind, state, due_at, delay, rank) VALUES (?, ?, ?, ?, ?, ?)'
    const next = this.#nextDueTimes.get(kind)
    this.#change(kind, replace, subject, kind, state, dueAt, delay ?? null, rank)
    if (next !== undefined && (dueAt ?? Infinity) <= next) this.#nextDueTimes.set(kind, dueAt ?? Infinity)
  }

  /** Makes a sleeper due by then, unless it is due sooner. Without a subject, all of the kind. */
  wake(kind: WorkKind, dueAt: number, subject?: string): void {
    if (subject === undefined) this.#change(kind, WAKE, { kind, dueAt })
    else this.#change(kind, `${WAKE} AND subject = :subject`, { kind, dueAt, subject })
  }

  remove(kind: WorkKind, subject: string): void {
    if (this.#change(kind, 'DELETE FROM work WHERE subject = ? AND kind = ?', subject, kind))
      this.onRemove(kind, subject)
  }

  /** Ends work that was taken. If it has been scheduled again meanwhile, it stays. */
  finish(kind: WorkKind, subject: string): void {
    this.#change(kind, "DELETE FROM work WHERE subject = ? AND kind = ? AND state = 'taken'", subject, kind)
  }

  /** Hands out again what was taken by an operation that is gone. */
  recoverTaken(isInFlight: (work: Work) => boolean): void {
    for (const work of this.sql.all<Work>(`${SELECT} WHERE state = 'taken' ORDER BY rowid`)) {
      if (!isInFlight(work)) this.put(work.kind, work.subject, 'scheduled', { dueAt: 0 })
    }
  }

  /** Makes all of a kind due within its whole wait from now. */
  bringForward(kind: WorkKind, now: number, lag: number): void {
    if (this.nextDueTime(kind) === Infinity) return
    const latest = ':now + coalesce(delay, :lag)'
    this.#change(kind, `UPDATE work SET due_at = ${latest} WHERE kind = :kind AND due_at > ${latest}`, {
      kind,
      now,
      lag,
    })
  }

  /** Work goes with the record that it is about. */
  #cancelWith(change: Change): void {
    const subject = subjectOf(change)
    if (subject === undefined) return
    const kinds = this.sql.column<WorkKind>('SELECT kind FROM work WHERE subject = ?', subject)
    for (const kind of kinds) this.remove(kind, subject)
  }

  #change(kind: WorkKind, sql: string, ...values: unknown[]): boolean {
    const hasChanged = this.ledger.run(sql, ...values) > 0
    if (hasChanged) this.#nextDueTimes.delete(kind)
    return hasChanged
  }
}

function subjectOf(change: Change): string | undefined {
  switch (change.kind) {
    case 'allocation':
    case 'deployment':
    case 'evaluation':
    case 'node':
      return change.id
    case 'job':
      return jobKey({ namespace: change.namespace, jobId: change.id })
    case 'claim':
      return claimKey(change.record)
    default:
      return undefined
  }
}
