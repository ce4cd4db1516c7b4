// A fault as users write it, in `POST /_mock/faults` and in scenarios.
import { FINGERPRINT_RPCS, GRPC_CODE_NAMES, RPCS } from '../domain/plugins/grpc.ts'
import { ShapeError } from '../lang/shape/check.ts'
import {
  bool,
  converted,
  described,
  int,
  intBetween,
  object,
  oneOf,
  optional,
  string,
  type Of,
} from '../lang/shape/shape.ts'
import { shortText } from '../lang/shape/short-text.ts'
import { method, pathPattern, replyBody, replyHeaders } from './route-spec.ts'

const HOUR_MS = 3_600_000

const NO_VOLUME: readonly string[] = [...FINGERPRINT_RPCS, 'ListVolumes', 'ListSnapshots', 'DeleteSnapshot']

/** No fault strikes these, so that a test can always get rid of it. */
export const NEVER_FAULTED = /^\/_mock\/(faults|reset)/

const rpc = described(oneOf([...RPCS, ...FINGERPRINT_RPCS]), 'The CSI call to fail or slow down')
const path = described(pathPattern, 'The path to fail or slow down, in which * matches anything')

const callFields = {
  rpc: optional(rpc),
  plugin: optional(string, 'Only calls to this plugin'),
  volume: optional(shortText, "Only calls about this volume, by Nomad's ID, in which * matches anything"),
  code: optional(oneOf(GRPC_CODE_NAMES), 'Default: UNAVAILABLE, unless the fault is only a delay'),
  message: optional(shortText, "The plugin's own words"),
  takesEffect: optional(bool, 'The call does its work, and then fails, as one that timed out may'),
}

const routeFields = {
  path: optional(path),
  method: optional(method, 'Only requests with this method'),
  status: optional(intBetween(200, 599), 'Default: 500, unless the fault is only a delay'),
  body: optional(replyBody, 'The reply, as text or JSON'),
  headers: optional(replyHeaders, 'Of the reply, such as Retry-After'),
  drop: optional(oneOf(['before', 'after']), 'Closes the connection before or after the request takes effect'),
}

const timingFields = {
  delayMs: optional(intBetween(0, HOUR_MS), 'Real time to wait first'),
  skip: optional(intBetween(0, Number.MAX_SAFE_INTEGER), 'How many matches it lets pass first'),
  times: optional(intBetween(1, Number.MAX_SAFE_INTEGER), 'How often it strikes before it is gone. Default: always'),
}

/** The two kinds apart, for the library's types. */
export const callFaultShape = object({ ...callFields, rpc, ...timingFields })
export const routeFaultShape = object({ ...routeFields, path, ...timingFields })

const faultFields = { ...callFields, ...routeFields, ...timingFields }
const unchecked = object(faultFields)

export const listedFaultShape = object(
  {
    id: string,
    ...faultFields,
    struck: described(int, 'How often it has struck'),
  },
  'Fault',
)

export type FaultSpec = Of<typeof unchecked>

export const faultShape = converted(unchecked, (fault: FaultSpec) => {
  if ((fault.rpc === undefined) === (fault.path === undefined)) {
    throw new ShapeError([], 'a fault needs either "rpc", for a CSI call, or "path", for a route')
  }
  const [own, foreignFields] = fault.rpc ? ['rpc', routeFields] : ['path', callFields]
  const stray = Object.keys(foreignFields).find((key) => key in fault)
  if (stray) throw new ShapeError([stray], `does not go with "${own}"`)
  if (fault.drop && (fault.status || fault.headers || fault.body !== undefined)) {
    throw new ShapeError(['drop'], 'does not go with "status", "headers" or "body", since no reply is sent')
  }
  if (fault.volume !== undefined && fault.rpc && NO_VOLUME.includes(fault.rpc)) {
    throw new ShapeError(['volume'], `does not go with ${fault.rpc}, which is about no one volume`)
  }
  if (fault.path && NEVER_FAULTED.test(fault.path))
    throw new ShapeError(['path'], 'cannot be a route that removes faults')
  return fault
})
