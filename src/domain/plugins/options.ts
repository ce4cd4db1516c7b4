// What a simulated plugin can be told, whether by `CSI_SIM`, by `PUT /_mock/plugins/:id` or in a scenario.
import { millisOf, parseDurationWithDays } from '../../lang/duration.ts'
import { InputError } from '../../lang/input-error.ts'
import { requireSmall } from '../../lang/json/size.ts'
import { LIMITS } from '../../lang/limits.ts'
import {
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
} from '../../lang/shape/shape.ts'
import { parseSize } from '../../lang/size.ts'
import { Secrets } from '../secrets.ts'
import { CONTROLLER_CAPABILITIES, NODE_CAPABILITIES } from './capabilities.ts'
import { FINGERPRINT_RPCS, GRPC_CODE_NAMES, RPCS, type GrpcCode } from './grpc.ts'
import { PROFILE_NAMES } from './profiles/index.ts'
import type { Program } from './profiles/profile.ts'

const LONGEST_WAIT_MS = 365 * 24 * 3600 * 1000

/** In milliseconds. */
export function parseWait(text: string): number {
  const wait = millisOf(parseDurationWithDays(text))
  if (wait < 0 || wait > LONGEST_WAIT_MS) throw new InputError('must lie between 0s and 365d')
  return wait
}

/** The value stays a text, since options travel as JSON in a job's `CSI_SIM`. */
function readableBy(parse: (text: string) => unknown): Shape<string> {
  return converted(string, (text) => {
    parse(text)
    return text
  })
}

const size = either(intBetween(0, Number.MAX_SAFE_INTEGER), readableBy(parseSize))
const failure = optional(object({ code: oneOf(GRPC_CODE_NAMES), message: optional(string) }))

export const pluginOptionFields = {
  profile: optional(oneOf(PROFILE_NAMES), 'The driver to behave like. The other options override it. Default: sim'),
  provider: optional(string, 'The name that the plugin reports'),
  version: optional(string, 'The version that it reports'),
  capabilities: optional(list(oneOf(CONTROLLER_CAPABILITIES)), "The controller's capabilities"),
  nodeCapabilities: optional(list(oneOf(NODE_CAPABILITIES)), "The nodes' capabilities"),
  stages: optional(bool, 'Whether STAGE_UNSTAGE_VOLUME is among those'),
  requiredSecrets: optional(
    converted(record(string), (values) => new Secrets(values)),
    'A call that carries secrets gets PERMISSION_DENIED unless these are among them',
  ),
  maxVolumes: optional(intBetween(0, Number.MAX_SAFE_INTEGER), 'Volumes that one node can hold. 0 is no limit'),
  topology: optional(record(string), 'The segments that each node reports'),
  context: optional(record(string), 'The context that a created volume gets'),
  capacity: optional(size, 'The size of the pool, such as 100GiB. Past it, RESOURCE_EXHAUSTED. Default: no limit'),
  snapshotsReady: optional(bool, 'With false, no snapshot is ever ready. With true, each is at once'),
  snapshotsReadyAfter: optional(readableBy(parseWait), 'How long a snapshot takes on the emulated clock, such as 5m'),
  mounts: optional(
    bool,
    'Whether a failed NodeUnpublishVolume leaves a mount behind. Default: in all profiles but sim',
  ),
  fail: optional(
    object(Object.fromEntries([...RPCS, ...FINGERPRINT_RPCS].map((rpc) => [rpc, failure]))),
    'Calls that always fail, by name',
  ),
}

export const pluginOptionsShape = object(pluginOptionFields)

export type PluginOptions = Omit<Of<typeof pluginOptionsShape>, 'fail'> & {
  fail?: Record<string, { code: GrpcCode; message?: string } | undefined>
}

export function requireSmallOptions(options: object): void {
  requireSmall("a plugin's options", { ...options, requiredSecrets: null }, LIMITS.settingsBytes)
}

/** All that one copy of a plugin learns from the task that runs it. */
export interface LaunchOptions extends PluginOptions {
  /** The name of its node, from `CSI_NODE`. */
  node?: string
  program?: Program
}

/** A disk that was made outside Nomad. */
export const diskSpecShape = object({
  capacity: optional(size, "Bytes, or a size such as 10GiB. Default: that of the profile's new volumes"),
  context: optional(record(string), 'What the list of external volumes shows as its VolumeContext'),
})

export type DiskSpec = Of<typeof diskSpecShape>
