import { once } from 'node:events'
import { createInterface } from 'node:readline'
import type { Test } from 'tap'
import { startServer } from '../../src/http/server.ts'
import { ROOT_TOKEN } from '../parity/harness/target.ts'
import { call, open, send, type RequestOptions } from './http.ts'
import { until } from './until.ts'
import { volumeBody } from './volumes.ts'

/** An emulator that ends with the test, and tells how many requests are watching it. */
export async function startWatched(t: Test, { acl = false } = {}) {
  const token = acl ? ROOT_TOKEN : undefined
  const server = await startServer({ acl, rootToken: token })
  t.teardown(server.close)
  const endpoint = { address: server.address, token }
  const { watchers } = server.regions.home

  return {
    ...endpoint,
    close: server.close,
    watchers,
    send: (line: string, options?: RequestOptions) => send(endpoint, line, options),
    call: (line: string, body?: unknown) => call(endpoint, line, body),
    addVolume: (id: string, fields?: Record<string, unknown>) =>
      call(endpoint, `PUT /v1/volume/csi/${id}/create`, volumeBody(id, fields)),
    untilWatchers: (count: number) => until(`${count} watchers`, () => watchers.count === count, 20),

    /** A token that may read the default namespace. */
    async addReader(fields: Record<string, unknown> = {}) {
      await call(endpoint, 'PUT /v1/acl/policy/read', {
        Name: 'read',
        Rules: 'namespace "default" { policy = "read" }',
      })
      return call(endpoint, 'PUT /v1/acl/token', { Type: 'client', Policies: ['read'], ...fields })
    },

    async follow(query: string, options?: RequestOptions) {
      const response = await open(endpoint, `GET /v1/event/stream?${query}`, options)
      const events: any[] = []
      const lines = createInterface({ input: response }).on('error', () => {}) // hanging up aborts the reply
      lines.on('line', (line) => events.push(...(JSON.parse(line).Events ?? [])))
      const untilEvents = (count: number) => until(`${count} events`, () => events.length >= count, 20)
      return { response, events, untilEvents, ended: once(lines, 'close').catch(() => {}) }
    },
  }
}
