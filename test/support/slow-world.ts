// An emulator whose driver really waits, and whose disk can be made to fill up.
import Sqlite from 'better-sqlite3'
import type { Test } from 'tap'
import type { Driver } from '../../src/driver/driver.ts'
import { startServer } from '../../src/http/server.ts'
import { connectMock, type MockOptions } from '../../src/index.ts'
import { Sql } from '../../src/store/sql.ts'
import { withClaimRequests } from './claims.ts'
import { withRequests } from './world.ts'

/** `beforeCall` is awaited before each call reaches the simulated plugin, where no reset can cut it short. */
export async function startSlowWorld(
  t: Test,
  beforeCall: (rpc: string, request: any) => unknown,
  options?: MockOptions,
) {
  const wrapDriver = (driver: Driver): Driver => ({
    ...driver,
    async launch(...args) {
      await beforeCall('launch', {})
      return driver.launch(...args)
    },
    async call(endpoint, rpc, request) {
      await beforeCall(rpc, request)
      return driver.call(endpoint, rpc, request)
    },
  })
  const server = await startServer({ nodes: 2, ...options, wrapDriver })
  const mock = connectMock(server.address, options?.rootToken)
  const close = () => server.close().then(mock.close)
  t.teardown(close)
  return withClaimRequests(withRequests({ ...mock, close }))
}

/** Holds every call of one kind until it is opened. */
export function gate() {
  const state = { rpc: '', held: [] as (() => void)[] }
  return {
    beforeCall: (rpc: string) => rpc === state.rpc && new Promise<void>((resolve) => state.held.push(resolve)),
    close: (rpc: string) => void (state.rpc = rpc),
    holds: (count: number) => state.held.length === count,
    open() {
      state.rpc = ''
      for (const letThrough of state.held.splice(0)) setImmediate(letThrough)
    },
  }
}

/** Until the test ends, each statement for which `isRefused` says so fails as on a full disk. */
export function failingDisk(t: Test) {
  const disk = { isRefused: (_sql: string) => false, refusals: 0 }
  const { run } = Sql.prototype
  Sql.prototype.run = function (sql, ...values) {
    if (sql === 'ROLLBACK' || !disk.isRefused(sql)) return run.call(this, sql, ...values)
    disk.refusals++
    throw new Sqlite.SqliteError('database or disk is full', 'SQLITE_FULL')
  }
  t.teardown(() => void (Sql.prototype.run = run))
  return Object.assign(disk, {
    fill: () => void (disk.isRefused = (sql) => sql === 'COMMIT'),
    free: () => void (disk.isRefused = () => false),
  })
}
