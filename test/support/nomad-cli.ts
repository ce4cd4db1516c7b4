import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { text } from 'node:stream/consumers'
import { fileURLToPath } from 'node:url'

export interface CliResult {
  code: number
  stdout: string
  stderr: string
}

export interface CliOptions {
  /** Text for standard input, such as the spec that `-` stands for. */
  input?: string
  env?: Record<string, string>
}

/** The path of the real Nomad binary. Throws when it is missing, so that a test fails rather than skips. */
export function nomadBinary(): string {
  const path = process.env.NOMAD_BIN ?? fileURLToPath(new URL('../../.tools/nomad/bin/nomad', import.meta.url))
  if (!existsSync(path)) throw new Error(`no Nomad at ${path}: run scripts/install-nomad, or set NOMAD_BIN`)
  return path
}

/** Gives a function that runs the real CLI against `server`, untouched by the NOMAD_* variables of the caller's shell. */
export function nomadCli(server: { address: string; token?: string }) {
  const binary = nomadBinary()
  const serverEnv = { NOMAD_ADDR: server.address, NOMAD_TOKEN: server.token, CHECKPOINT_DISABLE: '1' }

  return async (args: string | string[], { input = '', env }: CliOptions = {}): Promise<CliResult> => {
    const child = spawn(binary, typeof args === 'string' ? args.split(' ') : args, {
      env: { PATH: process.env.PATH, NOMAD_CLI_SHOW_HINTS: 'false', ...serverEnv, ...env },
      timeout: 60_000,
    })
    child.stdin.on('error', () => {}).end(input) // a command may exit without reading its input
    const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')])
    return { code, stdout, stderr }
  }
}

/** The same CLI for commands that must succeed: it gives their output, and throws on any other exit status. */
export function succeeding(nomad: ReturnType<typeof nomadCli>) {
  return async (args: string | string[], options?: CliOptions): Promise<string> => {
    const { code, stdout, stderr } = await nomad(args, options)
    if (code !== 0) throw new Error(`nomad ${args} exited with ${code}: ${stderr}${stdout}`)
    return stdout
  }
}

/** A volume specification for the plugin `sim`, with `extra` lines of HCL. */
export function volumeSpec(id: string, extra = ''): string {
  return `
    id        = "${id}"
    name      = "${id}"
    type      = "csi"
    plugin_id = "sim"
    capability {
      access_mode     = "single-node-writer"
      attachment_mode = "file-system"
    }
    ${extra}
  `
}
