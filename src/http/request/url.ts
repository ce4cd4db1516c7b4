// A URL as Go's HTTP server reads it.
import type { Route } from '../route.ts'

const UNREADABLE_PAIR = /;|%(?![\da-f]{2})/i
const ESCAPED_SLASH = /%2f/gi
const PATH = /^[^?]*/
const SCHEME_AND_HOST = /^(\w+:\/\/[^/?]*)?\/?/
const JOB_PATH = '/v1/job/'
/** All that follows one of these is one parameter, slashes included. */
const WHOLE_PATHS = ['/v1/var/', '/v1/client/fs/logs/']
/** All that Nomad serves below a job, emulated or not. */
const JOB_ENDINGS = `action actions allocations deployment deployments dispatch dispatch/payload evaluate evaluations
  periodic/force plan revert scale services stable submission summary tag versions`
  .split(/\s+/)
  .map((ending) => `/${ending}`)
const TAG_ENDING = /\/versions\/[^/]+\/tag$/

/** The decoded path, and the query, of a URL that `routableUrl` gave. */
export function splitUrl(url: string): { path: string; search: string } {
  const mark = url.indexOf('?')
  const rawPath = mark < 0 ? url : url.slice(0, mark)
  const search = mark < 0 ? '' : readablePairs(url.slice(mark + 1))
  return { path: rawPath.includes('%') ? decodeURIComponent(rawPath) : rawPath, search }
}

/** Go drops a parameter that holds a semicolon or a broken escape, without a word. */
function readablePairs(search: string): string {
  if (!UNREADABLE_PAIR.test(search)) return search
  const pairs = search.split('&')
  return pairs.filter((pair) => !UNREADABLE_PAIR.test(pair)).join('&')
}

export function hasBrokenEscape(url: string): boolean {
  try {
    if (url.includes('%')) decodeURIComponent(url.replace(/\?.*/, ''))
    return false
  } catch {
    return true
  }
}

/** The URL as the router is to see it. One that Fastify cannot read would skip every hook, and so the journal. */
export function routableUrl(target: string, routes: readonly Route[]): string {
  // A client names the server too when it takes it for a proxy.
  const url = target.startsWith('/') ? target : target.replace(SCHEME_AND_HOST, '/')
  if (hasBrokenEscape(url)) return url.replace(PATH, (path) => path.replaceAll('%', '%25'))
  if (url.startsWith(JOB_PATH)) return url.replace(PATH, withJobIdEscaped)
  const start = WHOLE_PATHS.find((path) => url.startsWith(path))
  if (start) return url.replace(PATH, (path) => start + path.slice(start.length).replaceAll('/', '%2F'))
  return isSplitAfterDecoding(url, routes) ? url.replace(PATH, (path) => path.replace(ESCAPED_SLASH, '/')) : url
}

/** A job's ID may hold slashes, escaped or not, as every child's does. It is whatever comes before a known ending. */
function withJobIdEscaped(path: string): string {
  const rest = path.slice(JOB_PATH.length).replace(ESCAPED_SLASH, '/')
  const ending = TAG_ENDING.exec(rest)?.[0] ?? JOB_ENDINGS.find((candidate) => rest.endsWith(candidate)) ?? ''
  return JOB_PATH + rest.slice(0, rest.length - ending.length).replaceAll('/', '%2F') + ending
}

/**
 * Nomad finds a route by the fixed start of a path, and decodes the rest before it splits it. So there `%2F` divides
 * the path too.
 */
function isSplitAfterDecoding(url: string, routes: readonly Route[]): boolean {
  if (!/^\/v1\/[^?]*%2f/i.test(url)) return false
  return routes.some((route) => route.url.includes(':') && url.startsWith(fixedPartOf(route)))
}

function fixedPartOf({ url }: Route): string {
  return url.slice(0, url.indexOf(':'))
}

/** The path that the router saw: decoded, but for the slashes that `routableUrl` left escaped. */
export function routedPath(url: string): string {
  return splitUrl(url.replace(ESCAPED_SLASH, '%252F')).path
}
