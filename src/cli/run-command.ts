import { spawn } from 'node:child_process'
import { constants } from 'node:os'

/** Runs a command to its end, passing signals on to it. Resolves to the status that a shell would report. */
export function runCommand([program = '', ...args]: readonly string[], env: NodeJS.ProcessEnv): Promise<number> {
  return new Promise((resolve) => {
    const child = spawn(program, args, { stdio: 'inherit', env })
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) process.on(signal, () => child.kill(signal))
    child.once('exit', (code, signal) => resolve(signal ? 128 + constants.signals[signal] : (code ?? 1)))
    child.once('error', ({ code, message }: NodeJS.ErrnoException) => {
      console.error(`nomad-csi-mock: cannot run ${program}: ${code === 'ENOENT' ? 'command not found' : message}`)
      resolve(code === 'ENOENT' ? 127 : 126)
    })
  })
}
