// What a request gets when no route takes it.
import type { Refusal } from '../../domain/refusal.ts'
import { invalidMethod, notEmulated, stubbable, unknownPath, wrongMethod } from '../../domain/refusals/http.ts'
import { matchesGlob } from '../../lang/glob.ts'
import { DASHBOARD_PATH, isSubtree, redirect } from '../reply/redirect.ts'
import { stubAnswer } from '../reply/stub.ts'
import type { Answer, RequestContext, Resource } from '../route.ts'

/** Paths that Nomad serves and the emulator does not. One that ends in a slash stands for all below it. */
const NOT_EMULATED = `
  acl/auth-method acl/auth-method/ acl/auth-methods acl/binding-rule acl/binding-rule/ acl/binding-rules acl/identity/
  acl/login acl/oidc/ agent/ client/ jobs/statuses metrics operator/ quota quota/ quotas quota-usages recommendation
  recommendation/ recommendations recommendations/ sentinel/`
  .trim()
  .split(/\s+/)
  .map((path) => `/v1/${path}`)
  .concat('/ui', '/ui/', '/.well-known/', '/debug/pprof/')

/** Not emulated either, though a route such as /v1/acl/token/:accessor would take them. */
const SHADOWED = ['/v1/acl/token/onetime', '/v1/acl/token/onetime/*']

/** What no route may take. The last is no node's ID, and leads on to /v1/node/pool/. */
export const RESERVED_PATHS = [...SHADOWED, '/v1/node/pool']

/** Of paths that are emulated for other methods. */
const METHODS_NOT_EMULATED = ['PUT /v1/agent/servers', 'POST /v1/agent/servers']

export function unrouted(call: RequestContext, resources: readonly Resource[], allowed: readonly string[]): Answer {
  const { method, path } = call
  if (path === '/') return redirect(call, DASHBOARD_PATH)
  if (isNotEmulated(call, allowed)) return stubbed(call, notEmulated(`${method} ${path}`))
  if (allowed.length === 0 && isSubtree(path, resources)) return redirect(call, `${path}/`)

  const refusal = subjectsRefusal(call, resources)
  if (refusal?.status === 501) return stubbed(call, refusal)
  if (allowed.length === 0 && !refusal) return stubbed(call, unknownPath())
  if (!refusal) throw invalidMethod(allowed)
  throw allowed.length > 0 && [404, 405].includes(refusal.status) ? wrongMethod(refusal, allowed) : refusal
}

function isNotEmulated({ method, path }: RequestContext, allowed: readonly string[]): boolean {
  if (allowed.length > 0) return METHODS_NOT_EMULATED.includes(`${method} ${path}`)
  const isListed = NOT_EMULATED.some((known) => (known.endsWith('/') ? path.startsWith(known) : path === known))
  return isListed || SHADOWED.some((pattern) => matchesGlob(pattern, path))
}

function subjectsRefusal({ method, path }: RequestContext, resources: readonly Resource[]): Refusal | undefined {
  for (const [prefix, refuse] of resources.flatMap(({ unmatched = {} }) => Object.entries(unmatched))) {
    const refusal = path.startsWith(prefix) ? refuse(method, path.slice(prefix.length)) : undefined
    if (refusal) return refusal
  }
  return undefined
}

function stubbed(call: RequestContext, refusal: Refusal): Answer {
  const answer = stubAnswer(call)
  if (!answer) throw refusal.status === 501 ? stubbable(refusal, call.method, call.path) : refusal
  return answer
}
