// What a request gets when no route takes it.
import { noSuch } from '../../domain/refusals/control.ts'
import { invalidMethod, notEmulated, unknownPath } from '../../domain/refusals/http.ts'
import { redirect } from '../reply/redirect.ts'
import { isControlPath, type Answer, type Call, type Resource } from '../route.ts'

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

/** Sends the client on to a path without empty and dot segments. */
export function answerUntidy(call: Call, resources: readonly Resource[], tidied: string): Answer {
  return redirect(call, isSubtree(tidied, resources) ? `${tidied}/` : tidied)
}

function urlsOf(resources: readonly Resource[]): string[] {
  return [...new Set(resources.flatMap(({ routes }) => routes.map(({ url }) => url)))]
}

/** Whether Nomad serves only what lies below `path`, as with /v1/volume/csi. */
function isSubtree(path: string, resources: readonly Resource[]): boolean {
  const urls = urlsOf(resources)
  return path.startsWith('/v1/') && !urls.includes(path) && urls.some((url) => url.startsWith(`${path}/:`))
}

/** `allowed` holds the methods that routes do take at this path. */
export function answerUnrouted(call: Call, resources: readonly Resource[], allowed: readonly string[]): Answer {
  const { method, path } = call
  const unmatched = resources.flatMap((resource) => Object.entries(resource.unmatched ?? {}))

  if (path === '/' || path === '/_mock' || path === '/_mock/') return redirect(call, '/_mock/ui')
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
  if (allowed.length > 0) throw invalidMethod(allowed)
  throw isControlPath(path) ? noSuch('route', path, urlsOf(resources).filter(isControlPath)) : unknownPath()
}
