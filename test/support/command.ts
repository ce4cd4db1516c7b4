// The emulator as a process of its own, started from the build as a user would start it.
import { spawn, spawnSync, type ChildProcess } from 'node:child_process'
import { once } from 'node:events'
import { fileURLToPath } from 'node:url'

const MAIN = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url))

// tap's own runner adds its loaders and signal handlers to every child through NODE_OPTIONS.
const NODE = [...(process.env.NODE_OPTIONS ? ['env', '-u', 'NODE_OPTIONS'] : []), process.execPath]

/** The options of a test that uses what only a POSIX shell can set up. */
export const NEEDS_SHELL = { skip: spawnSync('sh', ['-c', '']).error && 'there is no sh' }

export interface Ending {
  code: number | null
  stdout: string
  stderr: string
}

export interface Running {
  address: string
  pid: number
  stop(signal?: NodeJS.Signals): Promise<Ending>
}

export function ending(child: ChildProcess): Promise<Ending> {
  const output = { stdout: '', stderr: '' }
  child.stdout?.on('data', (chunk) => (output.stdout += chunk))
  child.stderr?.on('data', (chunk) => (output.stderr += chunk))
  return once(child, 'close').then(([code]) => ({ code, ...output }))
}

export function spawnCommand(args: string[], env: NodeJS.ProcessEnv = {}) {
  const [program, ...rest] = [...NODE, MAIN, ...args]
  return spawn(program, rest, { env: { PATH: process.env.PATH, ...env }, timeout: 60_000 })
}

/** For an invocation that ends by itself. */
export function runCommand(args: string[], env: NodeJS.ProcessEnv = {}): Promise<Ending> {
  return ending(spawnCommand(args, env))
}

/** Resolves once it has printed its address. `through` is a command to start it with, such as a shell. */
export async function startCommand(
  args: string[] = [],
  { env = {}, through = [] as string[], main = MAIN } = {},
): Promise<Running> {
  const [program, ...rest] = [...through, ...NODE, main, '--port', '0', ...args]
  const child = spawn(program, rest, { env: { PATH: process.env.PATH, ...env } })
  const ended = ending(child)
  const first = await Promise.race([once(child.stdout, 'data'), ended])
  if (!Array.isArray(first)) throw new Error(`the emulator did not start: ${first.stderr}`)
  return {
    address: /NOMAD_ADDR=(\S+)/.exec(String(first))![1],
    pid: child.pid!,
    stop(signal = 'SIGTERM') {
      child.kill(signal)
      return ended
    },
  }
}

/** Runs `work` against a fresh process, and stops it afterwards. */
export async function withCommand<T>(args: string[], work: (server: Running) => Promise<T>, main = MAIN): Promise<T> {
  const server = await startCommand(args, { main })
  try {
    return await work(server)
  } finally {
    await server.stop()
  }
}
