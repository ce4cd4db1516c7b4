// What real Nomad runs for a plugin with a profile: `nomad-csi-mock plugin`, behind a relay that logs its calls.
import { appendFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { Client, credentials, Server, ServerCredentials, type ServiceDefinition } from '@grpc/grpc-js'
import { loadSync } from '@grpc/proto-loader'
import { run } from '../../src/cli/plugin.ts'
import { RPCS } from '../../src/domain/plugins/grpc.ts'
import { stringifyExact } from '../support/exact-json.ts'

const { CSI_DIR = '', CSI_CALLS = '', CSI_ENDPOINT = '' } = process.env
const plugin = CSI_DIR.slice(CSI_DIR.indexOf('/') + 1)
const ownSocket = CSI_ENDPOINT.replace(/[^/]+$/, 'own')
const client = new Client(ownSocket, credentials.createInsecure())
const unchanged = (bytes: Buffer) => bytes

const relay = new Server()
const services = loadSync(fileURLToPath(new URL('csi.proto', import.meta.url)), { longs: Number, defaults: true })
for (const name of ['Identity', 'Controller', 'Node']) {
  for (const [rpc, { path, requestDeserialize }] of Object.entries(services[`csi.v1.${name}`] as ServiceDefinition)) {
    const forward = ({ request: bytes }: { request: Buffer }, reply: (error: unknown, response?: Buffer) => void) => {
      const call = { rpc, plugin, request: requestDeserialize(bytes) }
      if (RPCS.some((logged) => logged === rpc)) appendFileSync(CSI_CALLS, `${stringifyExact(call)}\n`)
      client.makeUnaryRequest(path, unchanged, unchanged, bytes, reply)
    }
    relay.register(path, forward as never, unchanged, unchanged, 'unary')
  }
}

// The copies on all nodes share one file, as those of a real driver share a cloud.
const served = run(['--endpoint', ownSocket, '--db', `${CSI_CALLS}.${plugin}.db`], process.env)
client.waitForReady(Infinity, () =>
  relay.bindAsync(CSI_ENDPOINT, ServerCredentials.createInsecure(), (error) => {
    if (error) throw error
  }),
)
process.exit(await served)
