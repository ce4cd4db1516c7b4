// The redirects of Go's HTTP server.
import { posix } from 'node:path'
import type { Answer, RequestContext, Resource } from '../route.ts'

export const DASHBOARD_PATH = '/_mock/ui'

const UNTIDY_PATH = /^(?=\/)[^?]*\/(\/|\.\.?(\/|\?|$))/
const HTML_ESCAPES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&#34;', "'": '&#39;' }

/** The path without its empty and dot segments, if it has any. Escapes are left as they came, so they hide both. */
export function tidiedPath(url: string): string | undefined {
  return UNTIDY_PATH.test(url) ? posix.normalize(url.replace(/\?.*/, '')) : undefined
}

/** Whether Nomad serves only what lies below `path`, as with /v1/volume/csi. */
export function isSubtree(path: string, resources: readonly Resource[]): boolean {
  const urls = resources.flatMap(({ routes }) => routes.map(({ url }) => url))
  return path.startsWith('/v1/') && !urls.includes(path) && urls.some((url) => url.startsWith(`${path}/:`))
}

/** Keeps the query. Go escapes the path even when it is escaped already. */
export function redirect({ method, response }: RequestContext, path: string): Answer {
  const location = encodeURI(path) + (/\?.*/.exec(response.req.url ?? '')?.[0] ?? '')
  if (method !== 'GET' && method !== 'HEAD') return { status: 307, headers: { Location: location } }
  const href = location.replace(/[&<>"']/g, (character) => HTML_ESCAPES[character] ?? character)
  return {
    status: 307,
    headers: { Location: location, 'Content-Type': 'text/html; charset=utf-8' },
    text: `<a href="${href}">Temporary Redirect</a>.\n\n`,
  }
}
