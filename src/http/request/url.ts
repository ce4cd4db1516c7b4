// A URL as Go's HTTP server reads it.
import { isControlPath, type Route } from '../route.ts'

const UNREADABLE_PAIR = /;|%(?![\da-f]{2})/i
const ESCAPED_SLASH = /%2f/gi

/** The decoded path, and the query. */
export function splitUrl(url: string): { path: string; search: string } {
  const mark = url.indexOf('?')
  const rawPath = mark < 0 ? url : url.slice(0, mark)
  const search = mark < 0 ? '' : readablePairs(url.slice(mark + 1))
  return { path: rawPath.includes('%') ? decodePath(rawPath) : rawPath, search }
}

/** Go drops a parameter that holds a semicolon or a broken escape, without a word. */
function readablePairs(search: string): string {
  if (!UNREADABLE_PAIR.test(search)) return search
  const pairs = search.split('&')
  return pairs.filter((pair) => !UNREADABLE_PAIR.test(pair)).join('&')
}

function decodePath(path: string): string {
  try {
    return decodeURIComponent(path)
  } catch {
    // The router refuses such a path; it is decoded only to be named in the journal.
    return path
  }
}

/**
 * Nomad finds a route by the fixed start of a path, and decodes the rest before it splits it. So there `%2F` divides
 * the path too. Only a job's ID can hold a slash.
 */
export function routableUrl(url: string, routes: readonly Route[]): string {
  if (!url.includes('%2') || isControlPath(url) || url.startsWith('/v1/job/')) return url
  const isPastFixedPart = routes.some((route) => route.url.includes(':') && url.startsWith(fixedPartOf(route)))
  return isPastFixedPart ? url.replace(/^[^?]*/, (path) => path.replace(ESCAPED_SLASH, '/')) : url
}

function fixedPartOf({ url }: Route): string {
  return url.slice(0, url.indexOf(':'))
}

/** The path that the router saw: decoded, but for the slashes that `routableUrl` left escaped. */
export function routedPath(url: string): string {
  return splitUrl(url.replace(ESCAPED_SLASH, '%252F')).path
}
