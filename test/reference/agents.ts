// The processes and files of a real cluster.
import { spawn, spawnSync, type ChildProcess } from 'node:child_process'
import { once } from 'node:events'
import { openSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { createServer, type AddressInfo } from 'node:net'
import { nomadBinary } from '../support/nomad-cli.ts'
import { agentConfig, type AgentSettings } from './agent-config.ts'
import { installHostVolumes } from './host-volumes.ts'

const SHUTDOWN_MS = 15_000

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1')
  await once(server, 'listening')
  const { port } = server.address() as AddressInfo
  await new Promise((done) => server.close(done))
  return port
}

export function startAgent(settings: AgentSettings): ChildProcess {
  const { dir, name, join, setup = {} } = settings
  installHostVolumes(dir, name, setup)
  writeFileSync(`${dir}/${name}.hcl`, agentConfig(settings))
  const log = openSync(`${dir}/${name}.log`, 'a')
  return spawn(nomadBinary(), ['agent', ...(join ? [] : ['-dev']), '-config', `${dir}/${name}.hcl`], {
    stdio: ['ignore', log, log],
    env: { ...process.env, CHECKPOINT_DISABLE: '1', PATH: `${dir}/bin:${process.env.PATH}` },
  })
}

/** Ends an agent and all that it started: its tasks and their log collectors are made to outlive it. */
export async function stopAgent(agent: ChildProcess, signal: 'SIGINT' | 'SIGKILL'): Promise<void> {
  if (agent.exitCode !== null || agent.signalCode !== null) return
  agent.kill('SIGSTOP') // so that it starts nothing more while its descendants are listed
  const descendants = descendantsOf([String(agent.pid)])
  agent.kill(signal)
  agent.kill('SIGCONT')
  // An agent does not end while one of its allocations waits for a volume.
  const impatience = setTimeout(() => agent.kill('SIGKILL'), SHUTDOWN_MS)
  await once(agent, 'exit')
  clearTimeout(impatience)
  if (descendants.length > 0) spawnSync('kill', ['-KILL', ...descendants])
}

function descendantsOf(parents: string[]): string[] {
  const children = spawnSync('pgrep', ['-P', parents.join()], { encoding: 'utf8' }).stdout?.match(/\d+/g)
  return children ? [...children, ...descendantsOf(children)] : []
}

/** Removes `dir`, unless something that Nomad mounted in it cannot be unmounted. */
export function removeFolder(dir: string): void {
  const mountPoints = readFileSync('/proc/mounts', 'utf8')
    .split('\n')
    .map((line) => line.split(' ')[1])
  const inside = mountPoints.filter((path) => path?.startsWith(`${dir}/`)).reverse()
  if (inside.every((path) => spawnSync('umount', [path]).status === 0)) rmSync(dir, { recursive: true, force: true })
}
