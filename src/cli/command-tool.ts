// A command as the tool that is explored: each run is a session of its own, which can be killed whole.
import spawn from 'cross-spawn'
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { constants } from 'node:os'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Exit, Tool } from '../explore/tool.ts'
import { groupBy } from '../lang/collections.ts'
import { InputError } from '../lang/input-error.ts'
import { trialEnv } from '../sdk/env.ts'

/** The end of the output, which is where a command says why it failed. */
const KEPT_CHARACTERS = 256 * 1024
/** How long a process that has escaped may hold the output open. */
const LAST_OUTPUT_MS = 200

export function commandTool([program = '', ...args]: readonly string[], env: NodeJS.ProcessEnv): Tool {
  const running = new Set<() => void>()
  // A crash of the emulator must not leave a command running.
  process.once('exit', () => running.forEach((kill) => kill()))
  return {
    isProcess: true,
    async run(environment, signal): Promise<Exit> {
      signal.throwIfAborted()
      const options = { env: { ...env, ...trialEnv(environment) }, detached: process.platform !== 'win32' }
      const child = spawn(program, args, { ...options, stdio: ['ignore', 'pipe', 'pipe'] })
      let output = ''
      for (const stream of [child.stdout, child.stderr]) {
        stream?.setEncoding('utf8').on('data', (text: string) => {
          output += text
          // Whole lines are dropped, since half a secret could not be recognised.
          if (output.length > 2 * KEPT_CHARACTERS) output = output.slice(-KEPT_CHARACTERS).replace(/^.*/, '…')
        })
      }
      const closed = new Promise((resolve) => child.once('close', resolve))
      const kill = (): void => void (child.pid && killSession(child.pid))
      signal.addEventListener('abort', kill)
      running.add(kill)
      try {
        const status = await new Promise<number>((resolve, reject) => {
          child.once('exit', (code, killedBy) => resolve(killedBy ? 128 + constants.signals[killedBy] : (code ?? 1)))
          child.once('error', ({ code, message }: NodeJS.ErrnoException) =>
            reject(new InputError(`cannot run ${program}: ${code === 'ENOENT' ? 'command not found' : message}`)),
          )
        })
        // What it has left in the background would otherwise meddle with the next run.
        kill()
        await Promise.race([closed, sleep(LAST_OUTPUT_MS, undefined, { ref: false })])
        return { status, output }
      } finally {
        signal.removeEventListener('abort', kill)
        running.delete(kill)
        child.stdout?.destroy()
        child.stderr?.destroy()
      }
    },
  }
}

/** The group goes first and at once, so that no shell lives to see its child die. */
function killSession(leader: number): void {
  if (process.platform === 'win32') return void spawn.sync('taskkill', ['/pid', String(leader), '/t', '/f'])
  for (const group of new Set([leader, ...groupsUnder(leader)])) {
    try {
      process.kill(-group, 'SIGKILL')
    } catch {
      // The process group has ended already.
    }
  }
}

/** The process groups of a session and of its descendants: `timeout` and `setsid` make their own. Only Linux tells. */
function groupsUnder(leader: number): number[] {
  const all = existsSync('/proc/self/stat') ? readdirSync('/proc').flatMap(processNamed) : []
  const children = groupBy(all, ({ parent }) => parent)
  const found = new Set(all.filter(({ session }) => session === leader))
  for (const { pid } of found) for (const child of children.get(pid) ?? []) found.add(child)
  return [...found].map(({ group }) => group)
}

function processNamed(name: string): { pid: number; parent: number; group: number; session: number }[] {
  if (!/^\d+$/.test(name)) return []
  try {
    const stat = readFileSync(`/proc/${name}/stat`, 'latin1')
    // The program's name, in brackets, may hold anything.
    const [, parent = 0, group = 0, session = 0] = stat
      .slice(stat.lastIndexOf(')') + 2)
      .split(' ', 4)
      .map(Number)
    return [{ pid: Number(name), parent, group, session }]
  } catch {
    return []
  }
}
