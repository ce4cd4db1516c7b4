// On Windows, Node's own spawn cannot run the scripts that npm installs, such as jest.cmd.
import spawn from 'cross-spawn'
import { constants } from 'node:os'
import { isatty } from 'node:tty'

const STDIN = 0

/** Runs a command to its end, passing signals on to it. Resolves to the status that a shell would report. */
export function runCommand([program = '', ...args]: readonly string[], env: NodeJS.ProcessEnv): Promise<number> {
  return new Promise((resolve) => {
    for (const signal of ['SIGTERM', 'SIGHUP'] as const) process.on(signal, () => child.kill(signal))
    // A terminal sends Ctrl-C to the child itself, and a second one would cut a test runner's clean-up short.
    process.on('SIGINT', () => isatty(STDIN) || child.kill('SIGINT'))
    const child = spawn(program, args, { stdio: 'inherit', env })
    child.once('exit', (code, signal) => resolve(signal ? 128 + constants.signals[signal] : (code ?? 1)))
    child.once('error', ({ code, message }: NodeJS.ErrnoException) => {
      console.error(`nomad-csi-mock: cannot run ${program}: ${code === 'ENOENT' ? 'command not found' : message}`)
      resolve(code === 'ENOENT' ? 127 : 126)
    })
  })
}
