import type { Job } from '../domain/jobs/job.ts'
import type { JobSummary } from '../domain/jobs/summary.ts'
import { int64Of } from '../lang/int64.ts'
import { decodeOwnJson, encodeJson } from '../lang/json/encode.ts'
import { rangeClause, type Range } from './range.ts'
import { RecordCache } from './record-cache.ts'
import { RecordTable } from './record-table.ts'
import { prefixEnd } from './sql.ts'
import { Table } from './table.ts'

const SHOWN_VERSIONS = 6
const SELECT = 'SELECT submit_time || record FROM'

export class JobTable extends Table {
  readonly #current = new RecordCache<Job>(this.sql, 'jobs')
  readonly #versions = new RecordCache<Job>(this.sql, 'job_versions')

  get(namespace: string, id: string): Job | undefined {
    return this.#current.get([namespace, id], () => this.#first('jobs WHERE namespace = ? AND id = ?', namespace, id))
  }

  all(): Iterable<Job> {
    return this.#each('ORDER BY namespace, id')
  }

  /** The namespace `*` spans all. */
  page(namespace: string, prefix: string, range: Range): Iterable<Job> {
    const { clause, values } = rangeClause(range)
    const scope = `${namespace === '*' ? 'TRUE' : 'namespace = :namespace'} ${prefix && 'AND id >= :prefix AND id < :end'}`
    return this.#each(`WHERE ${scope} ${clause}`, { ...values, namespace, prefix, end: prefixEnd(prefix) })
  }

  unfinished(): Iterable<Job> {
    return this.#each("WHERE status <> 'dead'")
  }

  systemJobs(): Job[] {
    return this.#select("jobs WHERE type = 'system' ORDER BY namespace, id")
  }

  /** Whether the namespace has a job that is not dead. */
  anyLiveIn(namespace: string): boolean {
    return this.sql.get("SELECT 1 FROM jobs WHERE namespace = ? AND status <> 'dead' LIMIT 1", namespace) !== undefined
  }

  /** Whether a job whose ID starts so is not yet dead. */
  anyUnfinished(namespace: string, prefix: string): boolean {
    const select = `SELECT 1 FROM jobs INDEXED BY unfinished_jobs
      WHERE namespace = ? AND id >= ? AND id < ? AND status <> 'dead' LIMIT 1`
    return this.sql.get(select, namespace, prefix, prefixEnd(prefix)) !== undefined
  }

  anyLiveInPool(pool: string): boolean {
    return (
      this.sql.get("SELECT 1 FROM jobs WHERE status <> 'dead' AND record ->> 'NodePool' = ? LIMIT 1", pool) !==
      undefined
    )
  }

  /** The job as it was when that version was registered. */
  version(namespace: string, id: string, version: number): Job | undefined {
    const source = 'job_versions WHERE namespace = ? AND job_id = ? AND version = ?'
    return this.#versions.get([namespace, id, version], () => this.#first(source, namespace, id, version))
  }

  /** The versions that Nomad keeps, newest first: the tagged ones, the latest stable one, and the newest of the rest. */
  versions(namespace: string, id: string): Job[] {
    const ofJob = 'job_versions WHERE namespace = ? AND job_id = ? AND NOT is_dropped ORDER BY version DESC'
    const marks = this.sql.column<string | null>(`SELECT marks FROM ${ofJob}`, namespace, id)
    const stored = this.#select(ofJob, namespace, id).map((job, at) => ({
      ...job,
      ...decodeOwnJson<Partial<Job>>(marks[at] ?? '{}'),
    }))
    const untagged = stored.filter(({ VersionTag }) => !VersionTag)
    const stable = untagged.find(({ Stable }) => Stable)
    const newest = untagged.slice(0, SHOWN_VERSIONS)
    const shown = !stable || newest.includes(stable) ? newest : [...newest.slice(0, -1), stable]
    return stored.filter((job) => job.VersionTag || shown.includes(job))
  }

  /** Highest stored version. Can exceed the current job's after `/stable`. */
  highestVersion(namespace: string, id: string): number | undefined {
    return this.sql.value('SELECT max(version) FROM job_versions WHERE namespace = ? AND job_id = ?', namespace, id)
  }

  /** What was stored with a version as its source, if anything. */
  submission<Submission>(namespace: string, id: string, version: number): Submission | undefined {
    const select = 'SELECT submission FROM job_versions WHERE namespace = ? AND job_id = ? AND version = ?'
    const [text] = this.sql.column<string | null>(select, namespace, id, version)
    return text ? decodeOwnJson<Submission>(text) : undefined
  }

  /** Stores the job's current state, and returns it as stored. */
  put(job: Job): Job {
    const record = { ...job, ModifyIndex: this.ledger.index }
    const { Namespace, ID, Type, Status, SubmitTime } = record
    const upsert = `INSERT INTO jobs (namespace, id, type, status, submit_time, record) VALUES (?, ?, ?, ?, ?, ?)
      ON CONFLICT DO UPDATE SET (type, status, submit_time, record) =
        (excluded.type, excluded.status, excluded.submit_time, excluded.record)`
    const values = [Namespace, ID, Type, Status, SubmitTime, textOf(record)]
    this.#current.store([Namespace, ID], record, () => this.sql.run(upsert, values))
    this.ledger.changed({ kind: 'job', namespace: Namespace, id: ID, record })
    return record
  }

  /** Keeps a copy of a stored job. */
  putVersion(job: Job, submission?: unknown): void {
    const { Namespace: namespace, ID: id, Version, SubmitTime } = job
    const insert = `INSERT INTO job_versions (namespace, job_id, version, submit_time, record, submission)
      VALUES (?, ?, ?, ?, ?, ?)`
    const values = [namespace, id, Version, SubmitTime, textOf(job), submission ? encodeJson(submission) : null]
    this.#versions.store([namespace, id, Version], job, () => this.sql.run(insert, values))
    if (Version >= SHOWN_VERSIONS) this.#dropOldVersions(namespace, id)
  }

  /** Notes with a version that it has been marked stable or unstable, or tagged. */
  putMarks(version: Job): void {
    const record = { ...version, ModifyIndex: this.ledger.index }
    const { Namespace, ID, Version, Stable, Status, VersionTag, ModifyIndex } = record
    const update = 'UPDATE job_versions SET marks = ? WHERE namespace = ? AND job_id = ? AND version = ?'
    this.sql.run(update, encodeJson({ Stable, Status, VersionTag, ModifyIndex }), Namespace, ID, Version)
    if ((this.highestVersion(Namespace, ID) ?? 0) >= SHOWN_VERSIONS) this.#dropOldVersions(Namespace, ID)
    this.ledger.changed({ kind: 'version', namespace: Namespace, id: ID, record })
  }

  /** The job's versions go with it. */
  delete(record: Job): void {
    this.sql.run('DELETE FROM jobs WHERE namespace = ? AND id = ?', record.Namespace, record.ID)
    this.ledger.changed({ kind: 'job', namespace: record.Namespace, id: record.ID, record, deleted: true })
  }

  /** One at a time, since together they may not fit in memory. */
  *#each(clauses: string, ...values: unknown[]): Generator<Job> {
    for (const rowid of this.sql.column<number>(`SELECT rowid FROM jobs ${clauses}`, ...values)) {
      yield* this.#select('jobs WHERE rowid = ?', rowid)
    }
  }

  #first(source: string, ...values: unknown[]): Job | undefined {
    const text = this.sql.value<string>(`${SELECT} ${source}`, ...values)
    return text === undefined ? undefined : jobOf(text)
  }

  /** A row goes only once no allocation was made from it. */
  #dropOldVersions(namespace: string, id: string): void {
    const shown = JSON.stringify(this.versions(namespace, id).map(({ Version }) => Version))
    const ofJob = 'namespace = :namespace AND job_id = :id'
    this.sql.run(
      `UPDATE job_versions SET is_dropped = TRUE
       WHERE ${ofJob} AND NOT is_dropped AND version NOT IN (SELECT value FROM json_each(:shown))`,
      { namespace, id, shown },
    )
    this.sql.run(
      `DELETE FROM job_versions
       WHERE ${ofJob} AND is_dropped AND version NOT IN (SELECT job_version FROM allocations WHERE ${ofJob})`,
      { namespace, id },
    )
  }

  #select(source: string, ...values: unknown[]): Job[] {
    return this.sql.column<string>(`${SELECT} ${source}`, ...values).map(jobOf)
  }
}

function jobOf(text: string): Job {
  const start = text.indexOf('{')
  return Object.assign(decodeOwnJson<Job>(text.slice(start)), { SubmitTime: int64Of(BigInt(text.slice(0, start))) })
}

function textOf(job: Job): string {
  return encodeJson({ ...job, SubmitTime: 0 })
}

export class JobSummaryTable extends RecordTable<JobSummary> {
  protected readonly name = 'job_summaries'
  protected override readonly key = ['namespace', 'job_id']

  get(namespace: string, jobId: string): JobSummary | undefined {
    return this.one(namespace, jobId)
  }

  put(summary: JobSummary): void {
    const record = this.stamped(summary)
    this.save({ namespace: record.namespace, job_id: record.jobId }, {}, record)
    this.ledger.changed({ kind: 'summary', namespace: record.namespace, id: record.jobId, record })
  }

  delete(record: JobSummary): void {
    const { namespace, jobId } = record
    this.remove(namespace, jobId)
    this.ledger.changed({ kind: 'summary', namespace, id: jobId, record, deleted: true })
  }
}
