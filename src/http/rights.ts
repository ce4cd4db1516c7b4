// For replies that leave out what the caller may not see. middleware/acl.ts decides whether there is a reply at all.
import { identify } from '../cluster/acl/caller.ts'
import { meets, type Caller, type Demand } from '../domain/acl/caller.ts'
import type { Refusal } from '../domain/refusal.ts'
import { denied } from '../domain/refusals/permission.ts'
import { memoised } from '../lang/collections.ts'
import type { RequestContext, Need } from './route.ts'

export function denialOf(demands: readonly Demand[], caller: Caller): Refusal | undefined {
  const unmet = demands.filter((demand) => !meets(caller, demand))
  return unmet.length > 0 ? denied(caller, unmet) : undefined
}

/** Why the caller does not have what `need` states, if it does not. */
export function lacking<Body>(need: Need<Body>, call: RequestContext<Body>): Refusal | undefined {
  return denialOf(need.demands(call), call.caller)
}

/** For a reply that spans namespaces: a test of whether the caller has, in one of them, what `need` states. */
export function namespacesWith(need: Need, call: RequestContext): (namespace: string) => boolean {
  return memoised((namespace) => !lacking(need, { ...call, namespace }))
}

/** Looks the token up again, for a reply that takes its time. */
export function reidentify(call: RequestContext): void {
  call.caller = identify(call.cluster, call.tokenSecret)
}
