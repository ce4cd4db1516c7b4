import { startServer } from '../http/server.ts'
import { InputError } from '../lang/input-error.ts'
import { logWritten } from '../runtime/log.ts'
import { packageVersion } from '../runtime/package-files.ts'
import { clientEnv } from '../sdk/env.ts'
import { withRootToken, type MockOptions } from '../world/options.ts'
import { asksFor, readInvocation } from './flags.ts'
import { helpText } from './help.ts'
import { keepTicksFast } from './keep-ticks-fast.ts'
import { nextStopSignal } from './signals.ts'
import { SUBCOMMANDS, type Subcommand } from './subcommands.ts'
import { banner, warnings } from './texts.ts'

const NOMAD_PORT = 4646

async function main(args: string[], subcommand: Subcommand | undefined): Promise<number> {
  const wanted = asksFor(args)
  if (wanted) {
    console.log(wanted === 'help' ? helpText() : packageVersion())
    return 0
  }
  if (subcommand) return (await subcommand.load()).run(args.slice(1), process.env)

  const { options, command } = readInvocation(args, process.env)
  if (options.failOnProblems && !command) throw new InputError('--fail-on-problems needs a command after --')
  for (const warning of warnings(options)) console.error(`nomad-csi-mock: warning: ${warning}`)
  const logged: MockOptions = { logLevel: 'info', ...options }
  return command ? serveFor(command, withRootToken(logged)) : serveUntilSignal({ port: NOMAD_PORT, ...logged })
}

async function serveUntilSignal(options: MockOptions): Promise<number> {
  const stop = new AbortController()
  const signalled = nextStopSignal().then(() => stop.abort())
  const server = await startServer({ ...options, signal: stop.signal })
  console.log(banner(server, options))
  await signalled
  await server.close()
  return 0
}

async function serveFor(command: string[], options: MockOptions): Promise<number> {
  const { runCommand } = await import('./run-command.ts')
  const server = await startServer(options)
  try {
    const status = await runCommand(command, { ...process.env, ...clientEnv({ ...server, token: options.rootToken }) })
    if (status !== 0 || !options.failOnProblems) return status
    const { failOnProblems } = await import('./fail-on-problems.ts')
    return await failOnProblems({ ...server, token: options.rootToken })
  } finally {
    await server.close()
  }
}

async function run(): Promise<void> {
  keepTicksFast()
  // A log that can no longer be written, as on a closed pipe or a full disk, must not stop the server.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {})
  const args = process.argv.slice(2)
  const subcommand = SUBCOMMANDS.get(args[0] ?? '')
  try {
    process.exitCode = await main(args, subcommand)
  } catch (error) {
    if (!(error instanceof InputError)) throw error
    console.error(`nomad-csi-mock: ${error.message.replace(/\s*\n\s*/g, ' ')}`)
    process.exitCode = subcommand?.badInputStatus ?? 1
  }
  // Lines that nobody reads would keep the process alive.
  await logWritten()
  if (process.stderr.writableLength > 0) process.exit()
}

void run()
