// The one place where a token is checked against what a route needs.
import type { preHandlerHookHandler } from 'fastify'
import type { IncomingHttpHeaders } from 'node:http'
import type { Demand } from '../../domain/acl/caller.ts'
import { asRefusal } from '../../domain/refusal.ts'
import type { OpenRequest } from '../decorators.ts'
import { denialOf } from '../rights.ts'
import type { Route } from '../route.ts'

/** Empty without one. */
export function tokenSecretOf(headers: IncomingHttpHeaders): string {
  const own = headers['x-nomad-token']
  if (own) return String(own)
  return /^bearer +([^ ]+)/i.exec(headers.authorization ?? '')?.[1] ?? ''
}

export const checkRights: preHandlerHookHandler = ({ call }, reply, done) => {
  const { route } = call
  if (!route || call.isStateless) return done()
  try {
    authorise(route, call)
  } catch (error) {
    if (!route.whenDenied) throw error
    return reply.answer(route.whenDenied(asRefusal(error), call))
  }
  done()
}

/** Throws the refusal unless the caller has what the route needs. */
export function authorise(route: Route, call: OpenRequest): void {
  const { needs } = route
  const demands = needs.demands(call)
  for (const demand of demands) noteAsked(demand, route, call)
  for (const wanted of needs.wants?.(call) ?? []) noteAsked(wanted, route, call)
  const denial = denialOf(needs.demandsAtFirst?.(call) ?? demands, needs.callerOf?.(call) ?? call.caller)
  if (denial) throw needs.refusal?.(call, denial) ?? denial
}

/** Keeps what the least-privilege policy is made from. A test's own use of the controls is no part of that. */
function noteAsked(demand: Demand, { url }: Route, call: OpenRequest): void {
  const { cluster, caller, method, scope } = call
  if (call.isTestRequest) return
  if (typeof demand === 'object' && 'block' in demand) cluster.acl.asked.add(caller.accessor, demand)
  if (demand === 'management' && !scope.isControl) cluster.acl.asked.add(caller.accessor, `${method} ${url}`)
}
