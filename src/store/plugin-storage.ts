// The storage of a simulated plugin that runs apart from any emulator.
import { Locks } from '../runtime/locks.ts'
import { StorageImages } from './images.ts'
import { databaseFile } from './file-name.ts'
import { Ledger } from './ledger.ts'
import { openInMemory, openShared } from './open.ts'
import { Sql } from './sql.ts'
import { StorageTables } from './storage.ts'

export interface PluginStorage {
  storage: StorageTables
  storageImages: StorageImages
  /** Keeps every other user of the storage out, in this process and in others, until `work` has settled. */
  inTransaction<T>(work: () => Promise<T>): Promise<T>
  close(): void
}

/** The copies of a plugin that name the same file share their disks. Without one, storage lives in memory. */
export function openPluginStorage(name?: string): PluginStorage {
  const file = name === undefined ? undefined : databaseFile(name)
  const sqlite = file === undefined ? openInMemory().sqlite : openShared(file)
  const sql = new Sql(sqlite)
  const ledger = new Ledger(sqlite, sql)
  const locks = new Locks()
  return {
    storage: new StorageTables(sql, ledger),
    storageImages: new StorageImages(sql, ledger),
    inTransaction: (work) =>
      locks.holding([''], () => {
        sql.run('BEGIN IMMEDIATE')
        return work().finally(() => ledger.commit())
      }),
    close: () => sqlite.close(),
  }
}
