import { controlsOf, type Controls } from './sdk/controls.ts'
import { openTransport } from './sdk/transport.ts'
import { withRootToken, type MockOptions } from './world/options.ts'

export { MockError } from './sdk/transport.ts'
export type * from './sdk/types.ts'
export type { Controls, MockOptions }

export interface Mock extends Controls {
  /** Closes every connection, and stops the emulator if `startMock` started it. */
  close(): Promise<void>
}

/** Starts an emulator in this process, on a free port. With `acl`, `token` is a management token. */
export function startMock(options: MockOptions & { acl: true }): Promise<Mock & { token: string }>
export function startMock(options?: MockOptions): Promise<Mock>
export async function startMock(options: MockOptions = {}): Promise<Mock> {
  // Loaded here, so that `connectMock` alone needs neither Fastify nor SQLite.
  const { startServer } = await import('./http/server.ts')
  const settled = withRootToken(options)
  const server = await startServer(settled)
  const connection = connectMock(server.address, settled.rootToken)
  return {
    ...connection,
    async close() {
      await server.close()
      await connection.close()
    },
  }
}

/** The same controls for an emulator that runs elsewhere, as in a container. */
export function connectMock(address: string, token?: string): Mock {
  const transport = openTransport(address, token)
  return { ...controlsOf(transport), close: async () => transport.close() }
}
