import type { Database } from 'better-sqlite3'
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Job } from '../domain/jobs/job.ts'
import { periodicProblems } from '../domain/jobs/validate/children.ts'
import { packageFile } from '../runtime/package-files.ts'

/** Marks a SQLite file as ours: "NCSI". */
export const APPLICATION_ID = 0x4e435349

const FOLDER = packageFile('migrations')
const MIGRATIONS = readdirSync(FOLDER)
  .filter((name) => /^\d+_.*\.sql$/.test(name))
  .sort()
  .map((name) => readFileSync(join(FOLDER, name), 'utf8'))

/** A database's `user_version` is the number of migrations that it has had. */
export const FORMAT_VERSION = MIGRATIONS.length

/** Applies the migrations that the database lacks: all of them, or none. */
export function migrate(sqlite: Database): void {
  const version = sqlite.pragma('user_version', { simple: true }) as number
  if (version === FORMAT_VERSION) return
  sqlite.function('has_valid_cron', (job) => Number([...periodicProblems(JSON.parse(String(job)) as Job)].length === 0))
  sqlite.transaction(() => {
    for (const sql of MIGRATIONS.slice(version)) sqlite.exec(sql)
    sqlite.pragma(`application_id = ${APPLICATION_ID}`)
    sqlite.pragma(`user_version = ${FORMAT_VERSION}`)
  })()
}
