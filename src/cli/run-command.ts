// On Windows, Node's own spawn cannot run the scripts that npm installs, such as jest.cmd.
import spawn from 'cross-spawn'
import { constants } from 'node:os'
import { isatty } from 'node:tty'
import { onStopSignal } from './signals.ts'

const STDIN = 0

/** Runs a command to its end, passing signals on to it. Resolves to the status that a shell would report. */
export async function runCommand([program = '', ...args]: readonly string[], env: NodeJS.ProcessEnv): Promise<number> {
  // A terminal sends Ctrl-C to the child itself, and a second one would cut a test runner's clean-up short.
  const stopListening = onStopSignal((signal) => (signal === 'SIGINT' && isatty(STDIN)) || child.kill(signal))
  const child = spawn(program, args, { stdio: 'inherit', env })
  // A crash of the emulator must not leave the command running.
  const endChild = (): boolean => child.kill()
  process.once('exit', endChild)
  const status = await new Promise<number>((resolve) => {
    child.once('exit', (code, signal) => resolve(signal ? 128 + constants.signals[signal] : (code ?? 1)))
    child.once('error', ({ code, message }: NodeJS.ErrnoException) => {
      console.error(`nomad-csi-mock: cannot run ${program}: ${code === 'ENOENT' ? 'command not found' : message}`)
      resolve(code === 'ENOENT' ? 127 : 126)
    })
  })
  process.off('exit', endChild)
  stopListening()
  return status
}
