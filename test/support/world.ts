import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { Test } from 'tap'
import { startMock, type Controls, type MockOptions } from '../../src/index.ts'
import { call, send, type RequestOptions } from './http.ts'
import { volumeBody } from './volumes.ts'

/** The controls, and shorthands for the requests that most tests make. */
export function withRequests<C extends Controls>(controls: C) {
  const region = controls.env.NOMAD_REGION
  const inRegion = (line: string) =>
    region === 'global' ? line : `${line}${line.includes('?') ? '&' : '?'}region=${region}`
  const requests = {
    send: (line: string, options?: RequestOptions) => send(controls, inRegion(line), options),
    call: (line: string, body?: unknown) => call(controls, inRegion(line), body),
    create: (id: string, fields?: Record<string, unknown>) =>
      requests.send(`PUT /v1/volume/csi/${encodeURIComponent(id)}/create`, { body: volumeBody(id, fields) }),
    volumeIds: async (): Promise<string[]> =>
      (await requests.call('GET /v1/volumes?type=csi&namespace=*')).map(({ ID }: any) => ID),
    storedIds: async (): Promise<string[]> =>
      (await requests.call('GET /v1/volumes/external?plugin_id=sim')).Volumes.map(({ ExternalID }: any) => ExternalID),
  }
  return { ...controls, ...requests }
}

/** An emulator in this process, which ends with the test. */
export async function startWorld(t: Test, options?: MockOptions) {
  const mock = await startMock(options)
  t.teardown(() => mock.close())
  return withRequests(mock)
}

/** A folder with these files in it, which ends with the test. Gives the path of a name inside it. */
export function scratch(t: Test, files: Record<string, string | Buffer> = {}): (name: string) => string {
  const folder = mkdtempSync(join(tmpdir(), 'nomad-csi-mock-'))
  t.teardown(() => rmSync(folder, { recursive: true, force: true }))
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content)
  return (name) => join(folder, name)
}
