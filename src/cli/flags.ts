// The command line and the environment, read into options.
import { parseArgs } from 'node:util'
import { parseBool } from '../lang/go-text.ts'
import { InputError } from '../lang/input-error.ts'
import { ShapeError } from '../lang/shape/check.ts'
import { nearest } from '../lang/suggest.ts'
import { checkOptions, type MockOptions } from '../world/options.ts'

export interface Flag {
  type: 'text' | 'number' | 'switch' | 'list' | 'pairs'
  argument?: string
  help: string
}

export const FLAGS: Readonly<Record<string, Flag & { option: keyof MockOptions }>> = {
  host: { option: 'host', type: 'text', argument: 'HOST', help: 'Address to listen on (127.0.0.1)' },
  port: { option: 'port', type: 'number', argument: 'PORT', help: 'Port to listen on; 0 picks a free one (4646)' },
  db: { option: 'db', type: 'text', argument: 'FILE', help: 'Keep the world across restarts (in memory)' },
  scenario: { option: 'scenario', type: 'text', argument: 'FILE', help: 'The starting world, in YAML or JSON' },
  nodes: { option: 'nodes', type: 'number', argument: 'N', help: 'Number of nodes (1)' },
  lag: { option: 'lag', type: 'text', argument: 'DURATION', help: 'How long background work takes (0s)' },
  plugin: {
    option: 'plugins',
    type: 'pairs',
    argument: 'ID=WHAT',
    help: "Another plugin: a profile, or a real driver's unix://SOCKET; repeatable",
  },
  'detect-profiles': { option: 'detectProfiles', type: 'switch', help: "Pick a plugin job's profile by its image" },
  acl: { option: 'acl', type: 'switch', help: 'Enforce ACLs; waits for "acl bootstrap" unless given a root token' },
  'root-token': { option: 'rootToken', type: 'text', argument: 'UUID', help: "The management token's secret" },
  quirk: { option: 'quirks', type: 'list', argument: 'NAME', help: 'Bring back a behaviour of Nomad; repeatable' },
  seed: { option: 'seed', type: 'number', argument: 'N', help: 'Make generated IDs repeatable' },
  tls: {
    option: 'tls',
    type: 'text',
    argument: 'DIR',
    help: 'Serve HTTPS with the files there; missing ones are made',
  },
  mtls: { option: 'mtls', type: 'switch', help: 'Also demand a client certificate' },
  cors: { option: 'cors', type: 'list', argument: 'ORIGIN', help: 'Let pages at this origin call it; repeatable' },
  'allow-host': {
    option: 'allowHosts',
    type: 'list',
    argument: 'NAME',
    help: 'Another name that it may be reached by; repeatable',
  },
  'log-level': {
    option: 'logLevel',
    type: 'text',
    argument: 'LEVEL',
    help: 'silent, error, warn, info or debug (info)',
  },
}

export const PLUGIN_FLAGS: Readonly<Record<string, Flag>> = {
  endpoint: { type: 'text', argument: 'SOCKET', help: 'Where to listen, as unix://PATH (CSI_ENDPOINT)' },
  profile: { type: 'text', argument: 'NAME', help: 'The driver to behave like (sim)' },
  db: { type: 'text', argument: 'FILE', help: 'Keep the disks here, where other copies can share them (in memory)' },
}

export interface Invocation {
  options: MockOptions
  /** What follows `--`. */
  command?: string[]
  asksFor?: 'help' | 'version'
}

export function variableOf(flag: string): string {
  return `NOMAD_CSI_MOCK_${flag.toUpperCase().replaceAll('-', '_')}`
}

/** A flag beats its variable. Throws an `InputError` of one line. */
export function readInvocation(argv: readonly string[], env: NodeJS.ProcessEnv): Invocation {
  const end = argv.indexOf('--')
  const command = end < 0 ? undefined : argv.slice(end + 1)
  const given = readFlags(end < 0 ? argv : argv.slice(0, end), FLAGS)
  if (given.has('help')) return { options: {}, asksFor: 'help' }
  if (given.has('version')) return { options: {}, asksFor: 'version' }
  if (command?.length === 0) throw new InputError('expected a command after --')

  const values: Record<string, unknown> = {}
  const sources = new Map<unknown, string>()
  for (const [name, flag] of Object.entries(FLAGS)) {
    const text = given.get(name) ?? (env[variableOf(name)] || undefined)
    // The library's options are plural where the flags are not, and a variable that nothing reads would go unnoticed.
    const plural = `${variableOf(name)}S`
    if (env[plural]) throw new InputError(`unknown variable ${plural}; did you mean ${variableOf(name)}?`)
    const source = given.has(name) ? `--${name}` : variableOf(name)
    if (text !== undefined) values[flag.option] = valueOf(flag, text, source)
    sources.set(flag.option, source)
  }
  try {
    return { options: checkOptions(values), command }
  } catch (error) {
    throw error instanceof ShapeError ? new InputError(`${sources.get(error.path[0])}: ${error.problem}`) : error
  }
}

/** Each flag's text. The values of a repeated list are joined by commas, as in its variable. */
export function readFlags(args: readonly string[], flags: Readonly<Record<string, Flag>>): Map<string, string> {
  const withArguments = Object.entries(flags).filter(([, { argument }]) => argument)
  const { tokens } = parseArgs({
    args: [...args],
    options: {
      ...Object.fromEntries(withArguments.map(([name]) => [name, { type: 'string' as const }])),
      help: { type: 'boolean', short: 'h' },
      version: { type: 'boolean', short: 'v' },
    },
    // Strict mode has errors of several lines, with no suggestion.
    strict: false,
    tokens: true,
  })
  const names = [...Object.keys(flags), 'help', 'version']
  const given = new Map<string, string>()
  for (const token of tokens) {
    if (token.kind !== 'option') throw new InputError('unexpected argument; to run a command, put -- before it')
    const { name, value, inlineValue } = token
    if (!names.includes(name)) throw unknownFlag(args[token.index] ?? '', names)
    const flag = flags[name]
    if (flag?.argument && (value === undefined || (!inlineValue && value.startsWith('--')))) {
      throw new InputError(`--${name} needs a value: --${name} ${flag.argument}`)
    }
    const earlier = flag?.type === 'list' || flag?.type === 'pairs' ? given.get(name) : undefined
    given.set(name, earlier === undefined ? (value ?? 'true') : `${earlier},${value}`)
  }
  return given
}

function unknownFlag(argument: string, names: readonly string[]): InputError {
  const typed = argument.replace(/=.*/s, '')
  const guess = nearest(typed, names)
  return new InputError(`unknown flag ${typed}; ${guess ? `did you mean --${guess}?` : 'see --help'}`)
}

/** Text that is not of the flag's type is left as it is, for `checkOptions` to refuse. */
function valueOf({ type, argument }: Flag, text: string, source: string): unknown {
  if (type === 'number') return /^-?\d+(\.\d+)?$/.test(text) ? Number(text) : text
  if (type === 'switch') return parseBool(text) ?? text
  const items = text.split(',').map((item) => item.trim())
  if (type !== 'pairs') return type === 'list' ? items : text

  const pairs = new Map<string, string>()
  for (const item of items) {
    const [, key, value] = /^([^=]+)=(.+)$/s.exec(item) ?? []
    if (!key || !value) throw new InputError(`${source}: expected ${argument}, not ${JSON.stringify(item)}`)
    if (pairs.has(key)) throw new InputError(`${source}: ${JSON.stringify(key)} is given twice`)
    pairs.set(key, value)
  }
  return Object.fromEntries(pairs)
}
