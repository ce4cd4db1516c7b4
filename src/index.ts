import type { MockOptions } from './control/options.ts'
import { startServer } from './http/server.ts'
import { Ids } from './runtime/ids.ts'

export async function startMock(
  options: MockOptions = {},
): Promise<{ address: string; token: string | undefined; close(): Promise<void> }> {
  const token = options.rootToken ?? (options.acl ? new Ids().uuid() : undefined)
  const { address, close } = await startServer({ ...options, rootToken: token })
  return { address, token, close }
}
