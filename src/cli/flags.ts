// The command line and the environment, read into options.
import { parseArgs } from 'node:util'
import type { CheckOptions } from '../check/options.ts'
import type { ExploreOptions } from '../explore/options.ts'
import { parseBool } from '../lang/go-text.ts'
import { InputError } from '../lang/input-error.ts'
import { ShapeError } from '../lang/shape/check.ts'
import { nearest } from '../lang/suggest.ts'
import { checkOptions, type MockOptions } from '../world/options.ts'

export interface Flag {
  /** The last three are repeatable. A `list` and `pairs` are also split at commas, and `texts` are not. */
  type: 'text' | 'number' | 'switch' | 'list' | 'pairs' | 'texts'
  argument?: string
  help: string
}

/** Flags by name, each with the option that it sets. */
export type Flags<Options> = Readonly<Record<string, Flag & { option: keyof Options & string }>>

export const FLAGS: Flags<MockOptions> = {
  host: { option: 'host', type: 'text', argument: 'HOST', help: 'Address to listen on (127.0.0.1)' },
  port: { option: 'port', type: 'number', argument: 'PORT', help: 'Port to listen on; 0 picks a free one (4646)' },
  db: { option: 'db', type: 'text', argument: 'FILE', help: 'Keep the world across restarts (in memory)' },
  scenario: { option: 'scenario', type: 'text', argument: 'FILE', help: 'The starting world, in YAML or JSON' },
  nodes: { option: 'nodes', type: 'number', argument: 'N', help: 'Number of nodes (1)' },
  lag: { option: 'lag', type: 'text', argument: 'DURATION', help: 'How long background work takes (0s)' },
  lockstep: { option: 'lockstep', type: 'switch', help: 'Time moves only when the client waits; the lag is then 1s' },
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
  'fail-on-problems': {
    option: 'failOnProblems',
    type: 'switch',
    help: 'After COMMAND succeeds, settle the world and exit 1 if it has problems',
  },
  'log-level': {
    option: 'logLevel',
    type: 'text',
    argument: 'LEVEL',
    help: 'silent, error, warn, info or debug (info)',
  },
}

const SERVING_FLAGS = ['host', 'port', 'db', 'tls', 'mtls', 'cors', 'allow-host', 'fail-on-problems', 'log-level']

/** Those that shape a world, and say nothing of how it is served or kept. */
export const WORLD_FLAGS = without(FLAGS, SERVING_FLAGS)

export const EXPLORE_FLAGS: Flags<ExploreOptions> = {
  report: {
    option: 'report',
    type: 'text',
    argument: 'FILE',
    help: 'Write the findings as JSON, or as JUnit to *.xml',
  },
  only: { option: 'only', type: 'text', argument: 'ID', help: 'Play this trial alone, with its output and journal' },
  accept: { option: 'accept', type: 'list', argument: 'ID', help: 'A known finding; * matches anything; repeatable' },
  timeout: { option: 'timeout', type: 'text', argument: 'DURATION', help: 'For one run (from the clean runs)' },
  jobs: { option: 'jobs', type: 'number', argument: 'N', help: 'Trials at once (1)' },
  'max-trials': { option: 'maxTrials', type: 'number', argument: 'N', help: 'Refuse to play more than these (500)' },
}

export const CHECK_FLAGS: Flags<CheckOptions> = {
  json: { option: 'json', type: 'switch', help: 'Print the report as JSON' },
  var: { option: 'vars', type: 'texts', argument: 'NAME=VALUE', help: "Set a job's variable; repeatable" },
  'var-file': {
    option: 'varFiles',
    type: 'texts',
    argument: 'FILE',
    help: 'Set the variables in this file; repeatable',
  },
  exclude: {
    option: 'exclude',
    type: 'texts',
    argument: 'GLOB',
    help: 'Leave out what a .gitignore line would; repeatable',
  },
}

export const PLUGIN_FLAGS: Readonly<Record<string, Flag>> = {
  endpoint: { type: 'text', argument: 'SOCKET', help: 'Where to listen, as unix://PATH (CSI_ENDPOINT)' },
  profile: { type: 'text', argument: 'NAME', help: 'The driver to behave like (sim)' },
  db: { type: 'text', argument: 'FILE', help: 'Keep the disks here, where other copies can share them (in memory)' },
}

/** What a command line may hold. */
export interface Syntax<Options> {
  flags: Flags<Options>
  /** Throws a `ShapeError` that names the option. */
  check(values: unknown): Options
  /** Whether it takes arguments that are no flags, such as paths. */
  takesOperands?: boolean
}

export interface Invocation<Options> {
  options: Options
  operands: string[]
  /** What follows `--`. */
  command?: string[]
}

export function without<Options>(flags: Flags<Options>, names: readonly string[]): Flags<Options> {
  return Object.fromEntries(Object.entries(flags).filter(([name]) => !names.includes(name)))
}

export function variableOf(flag: string): string {
  return `NOMAD_CSI_MOCK_${flag.toUpperCase().replaceAll('-', '_')}`
}

/** The server's own command line. */
export function readInvocation(argv: readonly string[], env: NodeJS.ProcessEnv): Invocation<MockOptions> {
  return readArguments<MockOptions>(argv, env, { flags: FLAGS, check: checkOptions })
}

/** A flag beats its variable. Throws an `InputError` of one line. */
export function readArguments<Options>(
  argv: readonly string[],
  env: NodeJS.ProcessEnv,
  { flags, check, takesOperands }: Syntax<Options>,
): Invocation<Options> {
  const [args, command] = splitAtCommand(argv)
  const operands: string[] = []
  const given = readFlags(args, flags, takesOperands ? operands : undefined)
  if (command?.length === 0) throw new InputError('expected a command after --')

  const values: Record<string, unknown> = {}
  const sources = new Map<unknown, string>()
  for (const [name, flag] of Object.entries(flags)) {
    const variable = env[variableOf(name)]
    const texts = given.get(name) ?? (variable ? [variable] : undefined)
    // The library's options are plural where the flags are not, and a variable that nothing reads would go unnoticed.
    const plural = `${variableOf(name)}S`
    if (env[plural]) throw new InputError(`unknown variable ${plural}; did you mean ${variableOf(name)}?`)
    const source = given.has(name) ? `--${name}` : variableOf(name)
    if (texts) values[flag.option] = flag.type === 'texts' ? texts : valueOf(flag, texts.join(','), source)
    sources.set(flag.option, source)
  }
  try {
    return { options: check(values), operands, command }
  } catch (error) {
    throw error instanceof ShapeError ? new InputError(`${sources.get(error.path[0])}: ${error.problem}`) : error
  }
}

/** Whether the flags hold `--help` or `--version`, which every subcommand takes. */
export function asksFor(argv: readonly string[]): 'help' | 'version' | undefined {
  const [args] = splitAtCommand(argv)
  return (['help', 'version'] as const).find((name) => args.includes(`--${name}`) || args.includes(`-${name[0]}`))
}

function splitAtCommand(argv: readonly string[]): [args: readonly string[], command?: string[]] {
  const end = argv.indexOf('--')
  return end < 0 ? [argv] : [argv.slice(0, end), argv.slice(end + 1)]
}

/** Each flag's texts: all of a repeatable one, and the last of any other. Without `operands` to fill, one is refused. */
export function readFlags(
  args: readonly string[],
  flags: Readonly<Record<string, Flag>>,
  operands?: string[],
): Map<string, string[]> {
  const withArguments = Object.entries(flags).filter(([, { argument }]) => argument)
  const { tokens } = parseArgs({
    args: [...args],
    options: Object.fromEntries(withArguments.map(([name]) => [name, { type: 'string' as const }])),
    // Strict mode has errors of several lines, with no suggestion.
    strict: false,
    tokens: true,
  })
  const names = [...Object.keys(flags), 'help', 'version']
  const given = new Map<string, string[]>()
  for (const token of tokens) {
    if (token.kind === 'positional' && operands) {
      operands.push(token.value)
      continue
    }
    if (token.kind !== 'option') throw new InputError('unexpected argument; to run a command, put -- before it')
    const { name, value, inlineValue } = token
    const flag = Object.hasOwn(flags, name) ? flags[name] : undefined
    if (!flag) throw unknownFlag(args[token.index] ?? '', names)
    if (flag.argument && (value === undefined || (!inlineValue && value.startsWith('--')))) {
      throw new InputError(`--${name} needs a value: --${name} ${flag.argument}`)
    }
    const earlier = ['list', 'pairs', 'texts'].includes(flag.type) ? given.get(name) : undefined
    given.set(name, [...(earlier ?? []), value ?? 'true'])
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
