// From bytes to what a route takes: its URL and its body.
import { emptyBody, malformedBody } from '../../domain/refusals/http.ts'
import { check } from '../../lang/check.ts'
import { decodeJson } from '../../lang/decode.ts'
import { InputError } from '../../lang/input-error.ts'
import { parseJson, plainJson } from '../../lang/json-parse.ts'
import { isControlPath, type Route } from '../route.ts'

const UNREADABLE_PAIR = /;|%(?![\da-f]{2})/i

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

/** Nomad decodes a path before it splits it, so `%2F` divides it too. Only a job's ID can hold a slash. */
export function routableUrl(url: string): string {
  if (!url.includes('%2') || isControlPath(url) || url.startsWith('/v1/job/')) return url
  return url.replace(/^[^?]*/, (path) => path.replace(/%2f/gi, '/'))
}

export function decodeBody(route: Route, bytes: Buffer | undefined): unknown {
  const { body: shape, bodyIsOptional, bodyErrorPrefix = '', url } = route
  if (!shape) return undefined
  const text = bytes?.toString() ?? ''
  if (isControlPath(url)) {
    const json = text.replace(/^\ufeff/, '').trim() || '{}'
    return check(shape, plainJson(parseJson(json, { whole: true })))
  }
  if (text === '' && !bodyIsOptional) throw emptyBody()
  try {
    return decodeJson(shape, text || '{}')
  } catch (error) {
    throw error instanceof InputError ? malformedBody(bodyErrorPrefix + error.message, error.advice) : error
  }
}

function decodePath(path: string): string {
  try {
    return decodeURIComponent(path)
  } catch {
    // The router refuses such a path; it is decoded only to be named in the journal.
    return path
  }
}
