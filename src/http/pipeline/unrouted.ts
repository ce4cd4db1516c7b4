// What a request gets when no route takes it.
import { posix } from 'node:path'
import { invalidMethod, notEmulated, unknownPath } from '../../domain/refusals/http.ts'
import type { Answer, Call, Resource } from '../route.ts'

/** Paths that Nomad serves and the emulator does not. One that ends in a slash stands for all below it. */
const NOT_EMULATED = `
  acl/auth-method acl/auth-method/ acl/auth-methods acl/binding-rule acl/binding-rule/ acl/binding-rules acl/identity/
  acl/login acl/oidc/ acl/token/onetime acl/token/onetime/ agent/ client/ deployment/ deployments jobs/parse
  jobs/statuses metrics node/pool/ node/pools operator/ quota quota/ quotas quota-usages recommendation
  recommendation/ recommendations recommendations/ scaling/ sentinel/ service/ services system/reconcile/summaries
  var/ vars volume/host/`
  .trim()
  .split(/\s+/)
  .map((path) => `/v1/${path}`)
  .concat('/ui/', '/.well-known/')

const HTML_ESCAPES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&#34;', "'": '&#39;' }

/** `allowed` holds the methods that routes do take at this path. */
export function answerUnrouted(call: Call, resources: readonly Resource[], allowed: readonly string[]): Answer {
  const { method, path } = call
  const strays = resources.flatMap((resource) => Object.entries(resource.strays ?? {}))

  if (path === '/' || path === '/_mock' || path === '/_mock/') return redirect(call, '/_mock/ui')
  if (path.startsWith('/') && posix.normalize(path) !== path) return redirect(call, posix.normalize(path))
  if (
    NOT_EMULATED.some((known) => (known.endsWith('/') ? path.startsWith(known) : path === known)) &&
    !allowed.length
  ) {
    throw notEmulated(`${method} ${path}`)
  }
  for (const [prefix, refuse] of strays) {
    if (`${path}/` === prefix && allowed.length === 0) return redirect(call, prefix)
    const refusal = path.startsWith(prefix) ? refuse(method, path.slice(prefix.length)) : undefined
    if (refusal) throw refusal
  }
  throw allowed.length > 0 ? invalidMethod(allowed) : unknownPath()
}

function redirect({ method, response }: Call, path: string): Answer {
  const location = encodeURI(path) + (/\?.*/.exec(response.req.url ?? '')?.[0] ?? '')
  if (method !== 'GET' && method !== 'HEAD') return { status: 307, headers: { Location: location } }
  const href = location.replace(/[&<>"']/g, (character) => HTML_ESCAPES[character] ?? character)
  return {
    status: 307,
    headers: { Location: location, 'Content-Type': 'text/html; charset=utf-8' },
    text: `<a href="${href}">Temporary Redirect</a>.\n\n`,
  }
}
