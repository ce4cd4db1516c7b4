import { startServer } from '../../../src/http/server.ts'
import { ROOT_TOKEN, type CsiCall, type Needs, type Target } from './target.ts'

export async function startEmulator({ acl = false, nodes = 1, quirks }: Needs = {}): Promise<Target> {
  const token = acl ? ROOT_TOKEN : undefined
  const calls: CsiCall[] = []
  const server = await startServer({
    acl,
    nodes,
    quirks,
    rootToken: token,
    port: 0,
    onCsiCall: ({ rpc, plugin, request }) => calls.push({ rpc, plugin, request }),
  })
  return { address: server.address, token, isReal: false, calls: () => calls, close: () => server.close() }
}
