// Opens the database, and makes sure first that a file is ours to write to.
import Sqlite, { type Database } from 'better-sqlite3'
import { closeSync, existsSync, fchmodSync, openSync, readSync, realpathSync, rmSync, statSync } from 'node:fs'
import { resolve } from 'node:path'
import { InputError } from '../lang/input-error.ts'
import { APPLICATION_ID, FORMAT_VERSION, migrate } from './migrate.ts'

export interface OpenDatabase {
  sqlite: Database
  /** A file that was made for this database and never used is removed, so that a failed start leaves nothing. */
  close(isUnused: boolean): void
}

// The file holds secrets. SQLite gives its -wal and -shm files the same mode.
const OWNER_ONLY = 0o600
const NOT_OURS = 'it is not a nomad-csi-mock database'
const HEADER = { length: 100, magic: 'SQLite format 3\0', applicationIdAt: 68 }

/** What the migrations came to. They leave an empty database without rows, and altering its tables is slow. */
let schema: string | undefined

export function openInMemory(): OpenDatabase {
  const sqlite = new Sqlite(':memory:')
  if (schema) sqlite.exec(`BEGIN; ${schema}; COMMIT`)
  else migrate(sqlite)
  schema ??= sqlite.prepare("SELECT sql FROM sqlite_schema WHERE sql <> '' ORDER BY rowid").pluck().all().join(';')
  return { sqlite, close: () => sqlite.close() }
}

export function openFile(file: string): OpenDatabase {
  const undo: (() => void)[] = []
  const close = (): void => undo.splice(0).forEach((step) => step())
  try {
    const isNew = !existsSync(file)
    ensureFile(file)
    // Before the file is opened: closing any descriptor of it drops the locks of an instance in this same process.
    undo.unshift(lock(file))
    if (checkHeader(file)) checkContent(file)

    const sqlite = new Sqlite(resolve(file))
    undo.unshift(() => sqlite.close())
    makeDurable(sqlite)
    // Before WAL is switched on, so that a new file's own header carries our mark even after a crash.
    migrate(sqlite)
    sqlite.pragma('journal_mode = WAL')
    return {
      sqlite,
      close(isUnused) {
        if (isNew && isUnused) undo.splice(1, 0, () => rmSync(realpathSync(file)))
        close()
      },
    }
  } catch (error) {
    close()
    throw new InputError(`cannot use the database ${file}: ${explain(error)}`)
  }
}

/** For a file that several processes use at once. They take turns, one transaction at a time. */
export function openShared(file: string): Database {
  let sqlite: Database | undefined
  try {
    ensureFile(file)
    const opened = (sqlite = new Sqlite(resolve(file)))
    makeDurable(opened)
    const prepare = opened.transaction(() => {
      const isEmpty = !opened.prepare('SELECT 1 FROM sqlite_schema').get()
      if (!isEmpty && opened.pragma('application_id', { simple: true }) !== APPLICATION_ID) throw new Error(NOT_OURS)
      checkVersion(opened)
      migrate(opened)
    })
    prepare.immediate()
    return opened
  } catch (error) {
    sqlite?.close()
    throw new InputError(`cannot use the database ${file}: ${explain(error)}`)
  }
}

/** A commit returns only once it would outlast a power cut. */
function makeDurable(sqlite: Database): void {
  // In WAL mode this is FULL. With a rollback journal it also syncs the journal's removal, which is the commit.
  sqlite.pragma('synchronous = EXTRA')
  // On macOS, a plain fsync leaves the data in the drive's cache.
  sqlite.pragma('fullfsync = ON')
}

function ensureFile(file: string): void {
  if (!existsSync(file)) closeSync(openSync(file, 'a', OWNER_ONLY))
  const stats = statSync(file)
  if (!stats.isFile()) throw new Error(stats.isDirectory() ? 'it is a folder' : 'it is not an ordinary file')
}

/** Makes an empty file private. Says whether it holds anything. */
function checkHeader(file: string): boolean {
  const header = Buffer.alloc(HEADER.length)
  const descriptor = openSync(file, 'r')
  try {
    if (readSync(descriptor, header) === 0) {
      fchmodSync(descriptor, OWNER_ONLY)
      return false
    }
  } finally {
    closeSync(descriptor)
  }
  const isOurs =
    header.toString('latin1').startsWith(HEADER.magic) && header.readUInt32BE(HEADER.applicationIdAt) === APPLICATION_ID
  if (!isOurs) throw new Error(NOT_OURS)
  return true
}

// The lock is a file of its own, so that sqlite3 can still read or back up a database in use.
// The system drops it when the process dies.
function lock(file: string): () => void {
  const path = `${realpathSync(file)}-lock`
  const holder = new Sqlite(path, { timeout: 0 })
  try {
    holder.pragma('journal_mode = MEMORY')
    holder.exec('BEGIN EXCLUSIVE')
  } catch (error) {
    holder.close()
    throw error
  }
  return () => {
    holder.close()
    rmSync(path, { force: true })
  }
}

function checkContent(file: string): void {
  // Even a reader makes these, and cannot remove them.
  const litter = ['-wal', '-shm'].map((suffix) => realpathSync(file) + suffix).filter((path) => !existsSync(path))
  const reader = new Sqlite(resolve(file), { readonly: true })
  try {
    checkVersion(reader)
    if (reader.pragma('quick_check(1)', { simple: true }) !== 'ok') throw new Error('it is corrupt')
  } catch (error) {
    for (const path of litter) rmSync(path, { force: true })
    throw error
  } finally {
    reader.close()
  }
}

function checkVersion(sqlite: Database): void {
  const version = sqlite.pragma('user_version', { simple: true }) as number
  if (version > FORMAT_VERSION) {
    throw new Error(`it is from a newer version (format ${version}; this version reads up to ${FORMAT_VERSION})`)
  }
}

function explain(error: unknown): string {
  const { code = '', message } = error as NodeJS.ErrnoException
  if (code === 'SQLITE_BUSY') return 'it is in use by another instance'
  if (code.startsWith('SQLITE_CORRUPT') || code === 'SQLITE_NOTADB') return 'it is corrupt'
  if (code === 'ENOENT') return 'its folder does not exist'
  return message
}
