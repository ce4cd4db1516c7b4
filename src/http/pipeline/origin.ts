// Any web page can send requests to localhost. Those from another site are refused unless --cors names it.
import type { IncomingHttpHeaders } from 'node:http'
import { foreignOrigin } from '../../domain/refusals/http.ts'
import type { Answer, Headers } from '../route.ts'

/** The headers that let the page read the reply. Throws for a site that is not allowed. */
export function admitOrigin({ origin, host }: IncomingHttpHeaders, allowed: readonly string[]): Headers {
  if (origin === undefined || origin.replace(/^https?:\/\//, '') === host) return {}
  if (!allowed.includes(origin) && !allowed.includes('*')) throw foreignOrigin(origin)
  return { 'Access-Control-Allow-Origin': origin, 'Access-Control-Expose-Headers': '*' }
}

/** The answer to a browser that asks first, if this is such a request. */
export function preflight(method: string, headers: IncomingHttpHeaders): Answer | undefined {
  if (method !== 'OPTIONS' || !headers['access-control-request-method']) return undefined
  return {
    status: 204,
    headers: {
      'Access-Control-Allow-Methods': 'GET, PUT, POST, DELETE',
      'Access-Control-Allow-Headers': headers['access-control-request-headers'] ?? '*',
    },
  }
}
