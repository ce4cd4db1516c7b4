import { QUIRKS } from '../domain/quirks.ts'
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
