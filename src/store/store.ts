import { aclTables, type AclTables } from './acl/index.ts'
import { Images } from './images.ts'
import { Ledger } from './ledger.ts'
import { openFile, openInMemory } from './open.ts'
import { Sql } from './sql.ts'
import { StorageTables } from './storage.ts'
import { VolumeTable } from './volumes.ts'
import { workloadTables, type WorkloadTables } from './workloads/index.ts'

/** One world's state. Tables are changed only inside `ledger.write`. */
export interface Store extends AclTables, WorkloadTables {
  ledger: Ledger
  images: Images
  volumes: VolumeTable
  storage: StorageTables
  close(): void
}

/** Without a file, the store lives in memory. */
export function openStore(file?: string): Store {
  const database = file === undefined ? openInMemory() : openFile(file)
  const sql = new Sql(database.sqlite)
  const ledger = new Ledger(database.sqlite, sql)
  return {
    ledger,
    images: new Images(sql, ledger),
    volumes: new VolumeTable(sql, ledger),
    storage: new StorageTables(sql, ledger),
    ...aclTables(sql, ledger),
    ...workloadTables(sql, ledger),
    close() {
      ledger.commit()
      database.close()
    },
  }
}
