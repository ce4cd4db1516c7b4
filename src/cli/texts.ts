import { QUIRKS } from '../domain/quirks.ts'
import { shellWord } from '../lang/shell.ts'
import type { Reach } from '../sdk/env.ts'
import type { MockOptions } from '../world/options.ts'
import { FLAGS, variableOf, type Flag } from './flags.ts'
import { SUBCOMMANDS } from './subcommands.ts'

export function helpText(): string {
  const row = (name: string, text: string, width: number): string => `  ${name.padEnd(width)}${text}`
  const rows = (flags: Record<string, Flag>): string[] =>
    Object.entries(flags).map(([name, { argument = '', help }]) => row(`--${name} ${argument}`, help, 20))
  return [
    'Usage: nomad-csi-mock [flags]                serve until SIGINT or SIGTERM',
    '       nomad-csi-mock [flags] -- COMMAND...  serve on a free port while COMMAND runs,',
    '                                             with NOMAD_ADDR and NOMAD_TOKEN set',
    ...[...SUBCOMMANDS].map(([name, { usage }]) => `       nomad-csi-mock ${name} ${usage}`),
    '',
    `Flags (each has a variable, such as ${variableOf('port')}):`,
    ...rows(FLAGS),
    row('--help, --version', '', 0),
    '',
    ...[...SUBCOMMANDS].flatMap(([name, { help, flags }]) => [`${name} ${help}`, ...rows(flags), '']),
    'Quirks:',
    ...Object.entries(QUIRKS).map(([name, text]) => row(name, text, 33)),
  ].join('\n')
}

/** All of it can be pasted into a shell. The root token is left out: logs often capture this. */
export function banner({ address, tlsEnv = {} }: Reach, { acl, rootToken }: MockOptions): string {
  const tokenAdvice = rootToken
    ? 'set NOMAD_TOKEN to the root token'
    : 'if you have no token yet, run: nomad acl bootstrap'
  return [
    `export NOMAD_ADDR=${address}`,
    ...Object.entries(tlsEnv).map(([name, value]) => `export ${name}=${shellWord(value)}`),
    ...(acl ? [`# ACLs are on; ${tokenAdvice}`] : []),
    `# Dashboard: ${address}/_mock/ui`,
    `# API docs:  ${address}/_mock/docs`,
  ].join('\n')
}

export function warnings({ host = 'localhost', acl, rootToken }: MockOptions): string[] {
  if (acl) return []
  const isLoopback = /^(localhost|::1|127(\.\d+){3})$/.test(host)
  return [
    ...(isLoopback ? [] : [`listening on ${host} without ACLs: anyone who can reach it can change it. Add --acl`]),
    ...(rootToken ? ['the root token has no effect without --acl'] : []),
  ]
}
