// Starts a real Nomad on loopback, with plugin.ts running on every node as the CSI plugin "sim". Needs root.
import { mkdtempSync, readFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { ROOT_TOKEN, type Needs, type Target } from '../parity/harness/target.ts'
import { call, type Endpoint } from '../support/http.ts'
import { pluginJob } from '../support/jobs.ts'
import { until } from '../support/until.ts'
import type { AgentSettings } from './agent-config.ts'
import { freePort, removeFolder, startAgent, stopAgent } from './agents.ts'
import { installPlugin } from './install-plugin.ts'

/** How to close each cluster that is up. A signal ends the process only once all of them are gone. */
const running = new Set<() => Promise<void>>()
const abort = () => Promise.allSettled([...running].map((close) => close())).then(() => process.exit(1))
process.once('SIGINT', abort).once('SIGTERM', abort)

export async function startCluster({ acl = false, nodes = 1, setups = {} }: Needs = {}): Promise<Target> {
  const dir = mkdtempSync(`${tmpdir()}/nr-`) // short, because a plugin's socket path must fit in 108 bytes
  const plugin = await installPlugin(dir)

  const ports = await freePorts()
  const settings: AgentSettings[] = [{ name: 'node-1', dir, ports, acl, setup: setups['node-1'] }]
  for (let number = 2; number <= nodes; number++) {
    const name = `node-${number}`
    settings.push({ name, dir, ports: await freePorts(), acl, join: ports.rpc, setup: setups[name] })
  }
  const agents = settings.map(startAgent)
  const server = { address: `http://127.0.0.1:${ports.http}`, token: acl ? ROOT_TOKEN : undefined }

  running.add(close)

  async function setNodeStatus(name: string, status: 'ready' | 'down') {
    const at = settings.findIndex((agent) => agent.name === name)
    if (status === 'down') await stopAgent(agents[at], 'SIGKILL')
    else agents[at] = startAgent(settings[at])
  }

  async function setHeartbeats(name: string, areSent: boolean) {
    agents[settings.findIndex((agent) => agent.name === name)].kill(areSent ? 'SIGCONT' : 'SIGSTOP')
  }

  async function close() {
    await Promise.all(agents.map((agent) => stopAgent(agent, 'SIGINT')))
    removeFolder(dir)
    running.delete(close)
  }

  try {
    await prepare(server, nodes, Object.values(setups).some(({ pool }) => pool) ? 'all' : 'default')
  } catch (error) {
    console.error(readFileSync(`${dir}/node-1.log`, 'utf8').slice(-3000))
    await close()
    throw error
  }
  return { ...server, ...plugin, isReal: true, setNodeStatus, setHeartbeats, close }
}

async function freePorts() {
  return { http: await freePort(), rpc: await freePort(), serf: await freePort() }
}

async function prepare(server: Endpoint, nodes: number, NodePool: string) {
  if (server.token) {
    await until('ACL bootstrap', () => call(server, 'PUT /v1/acl/bootstrap', { BootstrapSecret: server.token }))
  }
  await until('ready nodes', async () => {
    const known: { Status: string }[] = await call(server, 'GET /v1/nodes')
    return known.filter(({ Status }) => Status === 'ready').length === nodes
  })
  await call(server, 'PUT /v1/jobs', { Job: { ...pluginJob('sim').Job, NodePool } })
  await until('a healthy plugin', async () => {
    const { NodesHealthy, ControllersHealthy } = await call(server, 'GET /v1/plugin/csi/sim')
    return NodesHealthy === nodes && ControllersHealthy === nodes
  })
}
