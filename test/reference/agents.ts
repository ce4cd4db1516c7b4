// The processes and files of a real cluster.
import { spawn, spawnSync, type ChildProcess } from 'node:child_process'
import { once } from 'node:events'
import { copyFileSync, mkdirSync, openSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { createServer, type AddressInfo } from 'node:net'
import { fileURLToPath } from 'node:url'
import { build } from 'esbuild'
import { PLUGIN_COMMAND } from '../support/jobs.ts'
import { nomadBinary } from '../support/nomad-cli.ts'
import { agentConfig, type AgentSettings } from './agent-config.ts'

const beside = (name: string) => fileURLToPath(new URL(name, import.meta.url))

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1')
  await once(server, 'listening')
  const { port } = server.address() as AddressInfo
  await new Promise((done) => server.close(done))
  return port
}

/** Builds the plugin as a program in `dir/bin`, which logs each call that it receives to `callLog`. */
export async function installPlugin(dir: string, callLog: string): Promise<void> {
  mkdirSync(`${dir}/bin`)
  await build({
    entryPoints: [beside('plugin.ts')],
    outfile: `${dir}/bin/plugin.mjs`,
    bundle: true,
    platform: 'node',
    format: 'esm',
    banner: { js: "const require = (await import('node:module')).createRequire(import.meta.url), __dirname = '.'" },
  })
  copyFileSync(beside('csi.proto'), `${dir}/bin/csi.proto`)
  writeFileSync(callLog, '')
  const script = `#!/bin/sh\nCSI_CALLS='${callLog}' exec '${process.execPath}' '${dir}/bin/plugin.mjs'\n`
  writeFileSync(`${dir}/bin/${PLUGIN_COMMAND}`, script, { mode: 0o755 })
}

export function startAgent(settings: AgentSettings): ChildProcess {
  const { dir, name, join } = settings
  writeFileSync(`${dir}/${name}.hcl`, agentConfig(settings))
  const log = openSync(`${dir}/${name}.log`, 'a')
  return spawn(nomadBinary(), ['agent', ...(join ? [] : ['-dev']), '-config', `${dir}/${name}.hcl`], {
    stdio: ['ignore', log, log],
    env: { ...process.env, CHECKPOINT_DISABLE: '1', PATH: `${dir}/bin:${process.env.PATH}` },
  })
}

export async function stopAgents(agents: ChildProcess[]): Promise<void> {
  const parents = agents.map(({ pid }) => pid).join()
  const children = spawnSync('pgrep', ['-P', parents], { encoding: 'utf8' }).stdout?.match(/\d+/g) ?? []
  await Promise.all(agents.filter((agent) => agent.kill('SIGINT')).map((agent) => once(agent, 'exit')))
  if (children.length) spawnSync('kill', children) // the agents' log collectors outlive them
}

/** Removes `dir`, unless something that Nomad mounted in it cannot be unmounted. */
export function removeFolder(dir: string): void {
  const mountPoints = readFileSync('/proc/mounts', 'utf8')
    .split('\n')
    .map((line) => line.split(' ')[1])
  const inside = mountPoints.filter((path) => path?.startsWith(`${dir}/`)).reverse()
  if (inside.every((path) => spawnSync('umount', [path]).status === 0)) rmSync(dir, { recursive: true, force: true })
}
