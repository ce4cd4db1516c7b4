// The CSI plugin that real Nomad runs: a gRPC server around the handlers, configured through its task's environment.
import { appendFileSync, readFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { Server, ServerCredentials, type handleUnaryCall, type ServiceDefinition } from '@grpc/grpc-js'
import { loadSync } from '@grpc/proto-loader'
import type { CsiFault } from '../parity/harness/target.ts'
import { stringifyExact } from '../support/exact-json.ts'
import type { SimOptions } from '../support/jobs.ts'
import { createHandlers, refuse } from './plugin-handlers.ts'

const { CSI_SIM = '{}', CSI_NODE = '', CSI_DIR = '', CSI_CALLS = '', CSI_FAULTS = '', CSI_ENDPOINT = '' } = process.env
const options: SimOptions = JSON.parse(CSI_SIM)
const pluginId = CSI_DIR.slice(CSI_DIR.indexOf('/') + 1)
const hostDir = `${CSI_ENDPOINT.replace(/^unix:\/\/|\/plugins\/.*$/g, '')}/${CSI_DIR}`
const handlers = createHandlers(options, { node: CSI_NODE, hostDir })

const isHousekeeping = (rpc: string) => /^(Get|Probe|ControllerGet|NodeGet)/.test(rpc)

function checkSecrets(rpc: string, { secrets }: { secrets?: Record<string, string> }) {
  if (!secrets || rpc === 'ListVolumes') return
  for (const [key, value] of Object.entries(options.requiredSecrets ?? {})) {
    if (secrets[key] !== value) refuse('PERMISSION_DENIED', `missing or wrong secret ${key}`)
  }
}

function failureOf(rpc: string) {
  const faults: CsiFault[] = JSON.parse(readFileSync(CSI_FAULTS, 'utf8'))
  return faults.find((fault) => fault.plugin === pluginId && fault.rpc === rpc) ?? options.fail?.[rpc]
}

function serve(rpc: string): handleUnaryCall<any, unknown> {
  return ({ request }, reply) => {
    try {
      if (!isHousekeeping(rpc)) appendFileSync(CSI_CALLS, stringifyExact({ rpc, plugin: pluginId, request }) + '\n')
      const failure = failureOf(rpc)
      if (failure) refuse(failure.code, failure.message)
      checkSecrets(rpc, request)
      reply(null, handlers[rpc](request) ?? {})
    } catch (error) {
      reply(error as Error)
    }
  }
}

const services = loadSync(fileURLToPath(new URL('csi.proto', import.meta.url)), { longs: Number, defaults: true })
const server = new Server()
for (const name of ['Identity', 'Controller', 'Node']) {
  const service = services[`csi.v1.${name}`] as ServiceDefinition
  server.addService(service, Object.fromEntries(Object.keys(service).map((rpc) => [rpc, serve(rpc)])))
}
server.bindAsync(CSI_ENDPOINT, ServerCredentials.createInsecure(), (error) => {
  if (error) throw error
})
