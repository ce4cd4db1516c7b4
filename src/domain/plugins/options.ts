// What a simulated plugin can be told, whether by `CSI_SIM`, by `PUT /_mock/plugins/:id` or in a scenario.
import {
  converted,
  intBetween,
  list,
  object,
  oneOf,
  optional,
  record,
  string,
  type Of,
} from '../../lang/shape/shape.ts'
import { Secrets } from '../secrets.ts'
import { FINGERPRINT_RPCS, GRPC_CODE_NAMES, RPCS, type GrpcCode } from './grpc.ts'

export type { ControllerCapability } from './capabilities.ts'

/** Those of `sim`. */
export const CONTROLLER_CAPABILITIES = [
  'CREATE_DELETE_VOLUME',
  'PUBLISH_UNPUBLISH_VOLUME',
  'LIST_VOLUMES',
  'CREATE_DELETE_SNAPSHOT',
  'LIST_SNAPSHOTS',
  'CLONE_VOLUME',
  'PUBLISH_READONLY',
  'EXPAND_VOLUME',
  'LIST_VOLUMES_PUBLISHED_NODES',
] as const

const failure = optional(object({ code: oneOf(GRPC_CODE_NAMES), message: optional(string) }))

export const pluginOptionFields = {
  provider: optional(string, 'The name that the plugin reports. Default: sim.csi.example.com'),
  version: optional(string, 'The version that it reports. Default: 1.0.0'),
  capabilities: optional(list(oneOf(CONTROLLER_CAPABILITIES)), "The controller's capabilities. Default: all"),
  requiredSecrets: optional(
    converted(record(string), (values) => new Secrets(values)),
    'A call that carries secrets gets PERMISSION_DENIED unless these are among them',
  ),
  maxVolumes: optional(intBetween(0, Number.MAX_SAFE_INTEGER), 'Volumes that one node can hold. Default: 0, no limit'),
  topology: optional(record(string), 'The segments that each node reports'),
  fail: optional(
    object(Object.fromEntries([...RPCS, ...FINGERPRINT_RPCS].map((rpc) => [rpc, failure]))),
    'Calls that always fail, by name',
  ),
}

export const pluginOptionsShape = object(pluginOptionFields)

export type PluginOptions = Omit<Of<typeof pluginOptionsShape>, 'fail'> & {
  fail?: Record<string, { code: GrpcCode; message?: string } | undefined>
}
