// What an instance can be told, by flag, by variable or through `startMock`.
import { fileURLToPath } from 'node:url'
import { PROFILE_NAMES, type ProfileName } from '../domain/plugins/profiles/index.ts'
import { isSocketAddress, socketPath, type SocketAddress } from '../domain/plugins/socket.ts'
import type { Quirk } from '../domain/quirks.ts'
import { parseBool } from '../lang/go-text.ts'
import { InputError } from '../lang/input-error.ts'
import { LIMITS } from '../lang/limits.ts'
import { check } from '../lang/shape/check.ts'
import {
  anything,
  bool,
  converted,
  either,
  intBetween,
  list,
  object,
  oneOf,
  optional,
  record,
  string,
  type Of,
  type Shape,
} from '../lang/shape/shape.ts'
import { unknownName } from '../lang/suggest.ts'
import { isUuid } from '../runtime/ids.ts'
import { LOG_LEVELS, type LogLevel } from '../runtime/log.ts'
import { databaseFile } from '../store/file-name.ts'
import { parseLag } from './clock-change.ts'
import { startingQuirksShape, type QuirkSwitches } from './quirk-switches.ts'
import { madeUpRootToken } from './seeding.ts'

export interface MockOptions {
  /** Default: `127.0.0.1`. */
  host?: string
  /** Default: a free port. */
  port?: number
  /** A file that keeps the world across restarts. Default: `:memory:`. */
  db?: string
  /** The starting world: the path or URL of a YAML or JSON file, or its content. */
  scenario?: string | object
  /** Default: 1. */
  nodes?: number
  /** How long each piece of background work takes, such as `500ms`. Default: it is done by the reply. */
  lag?: string
  /** The clock is frozen, and moves to the next due time when the client waits. The lag is `1s` unless given. */
  lockstep?: boolean
  /** Plugins beside `sim`, by ID, each with its profile or a real driver's socket: `{ aws: 'ebs' }`. */
  plugins?: Record<string, ProfileName | SocketAddress>
  /** A plugin job's image picks its profile, unless its `CSI_SIM` names one. */
  detectProfiles?: boolean
  /** Enforces ACLs. */
  acl?: boolean
  /** The secret of the management token. */
  rootToken?: string
  quirks?: Quirk[] | QuirkSwitches
  /** Makes generated IDs repeatable. */
  seed?: number
  /** Serves HTTPS, with the certificates in this folder or in a temporary one. Missing ones are made. */
  tls?: string | boolean
  /** Also demands a client certificate. */
  mtls?: boolean
  /** The origins of web pages that may call the emulator, or `*`. */
  cors?: string | string[]
  /** More names that the emulator may be reached by, such as `nomad.example.com` or `*.example.com`. */
  allowHosts?: string | string[]
  /** `close()` first settles every region, and rejects if any has a problem. */
  failOnProblems?: boolean
  /** Default: `silent`. */
  logLevel?: LogLevel
}

export const filled = converted(string, (text) => {
  if (text === '') throw new InputError('must not be empty')
  return text
})

export const uuid = converted(string, (text) => {
  if (!isUuid(text)) throw new InputError('expected a UUID, such as 00000000-0000-4000-8000-000000000001')
  return text
})

// The lag stays a text, since the command checks its options before the server does.
const lag = converted(string, (text) => {
  parseLag(text)
  return text
})

const profileOrSocket = converted(string, (name): ProfileName | SocketAddress => {
  if (isSocketAddress(name)) return `unix://${socketPath(name)}`
  if (/[/:]/.test(name)) throw new InputError('expected a profile, or a Unix socket such as unix:///run/csi.sock')
  const known = PROFILE_NAMES.find((candidate) => candidate === name)
  if (!known) throw new InputError(unknownName('profile', name, PROFILE_NAMES))
  return known
})

const plugins = converted(record(profileOrSocket), (byId) => {
  if (Object.hasOwn(byId, '')) throw new InputError("a plugin's ID must not be empty")
  return byId
})

const origin = converted(string, (text) => {
  if (text === '*') return text
  if (!/^https?:\/\//.test(text) || !URL.canParse(text))
    throw new InputError('expected * or an origin like http://localhost:3000')
  return new URL(text).origin
})

// As a browser sends it in `Host`, less the port.
const hostName = converted(string, (text) => {
  const url = text.includes('://') ? text : `http://${text}`
  if (!URL.canParse(url)) throw new InputError('expected a name like nomad.example.com')
  return decodeURIComponent(new URL(url).hostname).replace(/\.$/, '')
})

const oneOrMore = <T>(item: Shape<T>): Shape<T[]> =>
  either(
    list(item),
    converted(item, (only) => [only]),
  )

const scenario = converted(anything, (given: unknown): string | object => {
  if (given instanceof URL && given.protocol === 'file:') return fileURLToPath(given)
  // A promise or a Map has no keys of its own, and would pass for an empty scenario.
  const isContent = Object.prototype.toString.call(given) === '[object Object]'
  if (typeof given !== 'string' && !isContent) throw new InputError("expected a file's path or URL, or a plain object")
  return given as string | object
})

export const optionsShape = object({
  host: optional(filled),
  port: optional(intBetween(0, 65535)),
  db: optional(converted(filled, databaseFile)),
  scenario: optional(scenario),
  nodes: optional(intBetween(1, LIMITS.nodes)),
  lag: optional(lag),
  lockstep: optional(bool),
  plugins: optional(plugins),
  detectProfiles: optional(bool),
  acl: optional(bool),
  rootToken: optional(uuid),
  quirks: optional(startingQuirksShape),
  seed: optional(intBetween(0, Number.MAX_SAFE_INTEGER)),
  // A variable can only hold a text.
  tls: optional(
    either(
      bool,
      converted(filled, (text) => parseBool(text) ?? text),
    ),
  ),
  mtls: optional(bool),
  cors: optional(oneOrMore(origin)),
  allowHosts: optional(oneOrMore(hostName)),
  failOnProblems: optional(bool),
  logLevel: optional(oneOf(LOG_LEVELS)),
})

/** Throws a `ShapeError` that names the option. */
export function checkOptions(options: unknown): Of<typeof optionsShape> {
  return check(optionsShape, options)
}

/** For a caller that needs a token at once, and cannot wait for a bootstrap. */
export function withRootToken(options: MockOptions): MockOptions {
  return { ...options, rootToken: options.acl ? (options.rootToken ?? madeUpRootToken(options.seed)) : undefined }
}
