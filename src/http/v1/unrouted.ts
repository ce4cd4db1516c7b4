// What a request gets when no route takes it.
import { invalidMethod, notEmulated, unknownPath } from '../../domain/refusals/http.ts'
import { DASHBOARD_PATH, isSubtree, redirect } from '../reply/redirect.ts'
import type { Answer, Call, Resource } from '../route.ts'

/** Paths that Nomad serves and the emulator does not. One that ends in a slash stands for all below it. */
const NOT_EMULATED = `
  acl/auth-method acl/auth-method/ acl/auth-methods acl/binding-rule acl/binding-rule/ acl/binding-rules acl/identity/
  acl/login acl/oidc/ acl/token/onetime acl/token/onetime/ agent/ client/ deployment/ deployments jobs/parse
  jobs/statuses metrics node/pool/ node/pools operator/ quota quota/ quotas quota-usages recommendation
  recommendation/ recommendations recommendations/ scaling/ sentinel/ service/ services
  var/ vars volume/host/ volumes/claim/ volumes/claims`
  .trim()
  .split(/\s+/)
  .map((path) => `/v1/${path}`)
  .concat('/ui', '/ui/', '/.well-known/')

export function unrouted(call: Call, resources: readonly Resource[], allowed: readonly string[]): Answer {
  const { method, path } = call
  const unmatched = resources.flatMap((resource) => Object.entries(resource.unmatched ?? {}))

  if (path === '/') return redirect(call, DASHBOARD_PATH)
  if (
    NOT_EMULATED.some((known) => (known.endsWith('/') ? path.startsWith(known) : path === known)) &&
    !allowed.length
  ) {
    throw notEmulated(`${method} ${path}`)
  }
  if (allowed.length === 0 && isSubtree(path, resources)) return redirect(call, `${path}/`)
  for (const [prefix, refuse] of unmatched) {
    const refusal = path.startsWith(prefix) ? refuse(method, path.slice(prefix.length)) : undefined
    if (refusal) throw refusal
  }
  throw allowed.length > 0 ? invalidMethod(allowed) : unknownPath()
}
