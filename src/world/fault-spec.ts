// A fault as users write it, in `POST /_mock/faults` and in scenarios.
import { FINGERPRINT_RPCS, GRPC_CODE_NAMES, RPCS } from '../domain/plugins/grpc.ts'
import { ShapeError } from '../lang/shape/check.ts'
import {
  anything,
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
} from '../lang/shape/shape.ts'

const HOUR_MS = 3_600_000

/** No fault strikes these, so that a test can always get rid of it. */
export const NEVER_FAULTED = /^\/_mock\/(faults|reset)/

const callFields = {
  rpc: optional(oneOf([...RPCS, ...FINGERPRINT_RPCS]), 'The CSI call to fail or slow down'),
  plugin: optional(string, 'Only calls to this plugin'),
  code: optional(oneOf(GRPC_CODE_NAMES), 'Default: UNAVAILABLE, unless the fault is only a delay'),
  message: optional(string, "The plugin's own words"),
}

const routeFields = {
  path: optional(string, 'The path to fail or slow down, in which * matches anything'),
  method: optional(oneOf(['GET', 'PUT', 'POST', 'DELETE']), 'Only requests with this method'),
  status: optional(intBetween(200, 599), 'Default: 500, unless the fault is only a delay'),
  body: optional(either(string, record(anything), list(anything)), 'The reply, as text or JSON'),
  drop: optional(oneOf(['before', 'after']), 'Closes the connection before or after the request takes effect'),
}

const faultFields = {
  ...callFields,
  ...routeFields,
  delayMs: optional(intBetween(0, HOUR_MS), 'Real time to wait first'),
  times: optional(intBetween(1, Number.MAX_SAFE_INTEGER), 'How often it strikes before it is gone. Default: always'),
}

const unchecked = object(faultFields)

export const listedFaultShape = object({ id: string, ...faultFields })

export type FaultSpec = Of<typeof unchecked>

export const faultShape = converted(unchecked, (fault: FaultSpec) => {
  if ((fault.rpc === undefined) === (fault.path === undefined)) {
    throw new ShapeError([], 'a fault needs either "rpc", for a CSI call, or "path", for a route')
  }
  const [own, foreignFields] = fault.rpc ? ['rpc', routeFields] : ['path', callFields]
  const stray = Object.keys(foreignFields).find((key) => key in fault)
  if (stray) throw new ShapeError([stray], `does not go with "${own}"`)
  if (fault.drop && (fault.status || fault.body !== undefined)) {
    throw new ShapeError(['drop'], 'does not go with "status" or "body", since no reply is sent')
  }
  if (fault.path !== undefined && !/^[/*]/.test(fault.path)) throw new ShapeError(['path'], 'must start with / or *')
  if (fault.path && NEVER_FAULTED.test(fault.path))
    throw new ShapeError(['path'], 'cannot be a route that removes faults')
  if (fault.path?.includes('?')) throw new ShapeError(['path'], 'is matched without the query, so it cannot hold a ?')
  return fault
})
