// Starts a real Nomad on loopback, with plugin.ts running on every node as the CSI plugin "sim". Needs root.
import type { ChildProcess } from 'node:child_process'
import { mkdtempSync, readFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { setTimeout as sleep } from 'node:timers/promises'
import { ROOT_TOKEN, type CsiCall, type Needs, type Target } from '../parity/harness/target.ts'
import { parseExact } from '../support/exact-json.ts'
import { call, type Endpoint } from '../support/http.ts'
import { pluginJob } from '../support/jobs.ts'
import { until } from '../support/until.ts'
import { freePort, installPlugin, removeFolder, startAgent, stopAgents } from './agents.ts'

const TASK_EXIT_MS = 2000

export async function startCluster({ acl = false, nodes = 1 }: Needs = {}): Promise<Target> {
  const dir = mkdtempSync(`${tmpdir()}/nr-`) // short, because a plugin's socket path must fit in 108 bytes
  const callLog = `${dir}/calls.jsonl`
  await installPlugin(dir, callLog)

  const ports = await freePorts()
  const agents: ChildProcess[] = [startAgent({ name: 'node-1', dir, ports, acl })]
  for (let number = 2; number <= nodes; number++) {
    agents.push(startAgent({ name: `node-${number}`, dir, ports: await freePorts(), acl, join: ports.rpc }))
  }
  const server = { address: `http://127.0.0.1:${ports.http}`, token: acl ? ROOT_TOKEN : undefined }

  const abort = () => close().finally(() => process.exit(1))
  process.once('SIGINT', abort).once('SIGTERM', abort)

  async function close() {
    process.off('SIGINT', abort).off('SIGTERM', abort)
    if (nodes > 1) await stopJobs(server).catch(() => {})
    await stopAgents(agents)
    removeFolder(dir)
  }

  try {
    await prepare(server, nodes)
  } catch (error) {
    console.error(readFileSync(`${dir}/node-1.log`, 'utf8').slice(-3000))
    await close()
    throw error
  }
  return { ...server, isReal: true, calls: callReader(callLog), close }
}

async function freePorts() {
  return { http: await freePort(), rpc: await freePort(), serf: await freePort() }
}

async function prepare(server: Endpoint, nodes: number) {
  if (server.token) {
    await until('ACL bootstrap', () => call(server, 'PUT /v1/acl/bootstrap', { BootstrapSecret: server.token }))
  }
  await until('ready nodes', async () => {
    const known: { Status: string }[] = await call(server, 'GET /v1/nodes')
    return known.filter(({ Status }) => Status === 'ready').length === nodes
  })
  await call(server, 'PUT /v1/jobs', pluginJob('sim'))
  await until('a healthy plugin', async () => {
    const { NodesHealthy, ControllersHealthy } = await call(server, 'GET /v1/plugin/csi/sim')
    return NodesHealthy === nodes && ControllersHealthy === nodes
  })
}

/** Tasks outlive an agent that is not in dev mode. Plugins go last, since the other tasks need them to unmount. */
async function stopJobs(server: Endpoint) {
  const jobs: { ID: string; Namespace: string; Type: string }[] = await call(server, 'GET /v1/jobs?namespace=*')
  for (const isPlugin of [false, true]) {
    for (const { ID, Namespace } of jobs.filter(({ Type }) => (Type === 'system') === isPlugin)) {
      await call(server, `DELETE /v1/job/${encodeURIComponent(ID)}?namespace=${Namespace}`)
    }
    await sleep(TASK_EXIT_MS)
  }
}

/** Parses each line of the log once, however often it is asked. */
function callReader(callLog: string): () => CsiCall[] {
  const calls: CsiCall[] = []
  return () => {
    const newLines = readFileSync(callLog, 'utf8').split('\n').slice(calls.length, -1)
    calls.push(...newLines.map(parseExact))
    return calls
  }
}
