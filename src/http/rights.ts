// The one place where rights are enforced.
import type { IncomingHttpHeaders } from 'node:http'
import { identify } from '../cluster/acl/caller.ts'
import { meets, type Demand } from '../domain/acl/caller.ts'
import type { Refusal } from '../domain/refusal.ts'
import { denied } from '../domain/refusals/permission.ts'
import { memoised } from '../lang/collections.ts'
import type { Need } from './needs.ts'
import { isControlPath, type Call, type Route } from './route.ts'

/** The token's secret, or empty. */
export function tokenSecretOf(headers: IncomingHttpHeaders): string {
  const own = headers['x-nomad-token']
  if (own) return String(own)
  return /^bearer +([^ ]+)/i.exec(headers.authorization ?? '')?.[1] ?? ''
}

/** Throws the refusal unless the caller has what the route needs. */
export function authorise(route: Route, call: Call): void {
  const demands = route.needs.demands(call)
  for (const demand of demands) noteAsked(demand, route, call)
  const refusal = refusalOf(demands, call)
  if (refusal) throw route.needs.refusal?.(call, refusal) ?? refusal
}

/** Why the caller does not have what `need` states, if it does not: for a reply that leaves parts out. */
export function lacking<Body>(need: Need<Body>, call: Call<Body>): Refusal | undefined {
  return refusalOf(need.demands(call), call)
}

/** Looks the token up again, for a request that has waited. */
export function reidentify(call: Call): void {
  call.caller = identify(call.cluster, tokenSecretOf(call.headers))
}

function refusalOf(demands: Demand[], { caller }: Call): Refusal | undefined {
  const unmet = demands.filter((demand) => !meets(caller, demand))
  return unmet.length > 0 ? denied(caller, unmet) : undefined
}

/** Keeps what the least-privilege policy is made from. A test's own use of the controls is no part of that. */
function noteAsked(demand: Demand, { url }: Route, { cluster, caller, method }: Call): void {
  if (typeof demand === 'object' && 'block' in demand) cluster.acl.asked.add(caller.accessor, demand)
  if (demand === 'management' && !isControlPath(url)) cluster.acl.asked.add(caller.accessor, `${method} ${url}`)
}

/** For a reply that spans namespaces: a test of whether the caller has, in one of them, what `need` states. */
export function namespacesWith(need: Need, call: Call): (namespace: string) => boolean {
  return memoised((namespace) => !lacking(need, { ...call, namespace }))
}
