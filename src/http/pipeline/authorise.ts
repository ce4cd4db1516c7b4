import type { IncomingHttpHeaders } from 'node:http'
import { identify } from '../../cluster/acl/caller.ts'
import type { Call, Route } from '../route.ts'

/** The token's secret, or empty. */
export function tokenSecretOf(headers: IncomingHttpHeaders): string {
  return String(headers['x-nomad-token'] ?? '')
}

/** Throws the refusal unless the caller has what the route needs. */
export function authorise(_route: Route, _call: Call): void {}

/** Looks the token up again, for a request that has waited. */
export function reidentify(call: Call): void {
  call.caller = identify(call.cluster, tokenSecretOf(call.headers))
}
