// Any web page can send requests to localhost. Those from another site are refused unless --cors names it.
import type { onRequestHookHandler } from 'fastify'
import { isIP } from 'node:net'
import { foreignOrigin, reboundOrigin } from '../../domain/refusals/http.ts'
import { METHODS } from '../route.ts'

export const checkOrigin: onRequestHookHandler = ({ call, method, headers }, reply, done) => {
  const { origin, host } = headers
  if (origin === undefined) return done()

  const { cors } = call.instance
  const isOwn = origin.replace(/^https?:\/\//, '') === host
  if (cors.includes(origin) || cors.includes('*')) {
    // On the raw reply, so that a cached one gets them too.
    reply.raw.setHeader('Access-Control-Allow-Origin', origin).setHeader('Access-Control-Expose-Headers', '*')
  } else if (!isOwn) {
    throw foreignOrigin(origin)
  } else if (!isBeyondDns(host)) {
    throw reboundOrigin(origin)
  }

  if (method !== 'OPTIONS' || !headers['access-control-request-method']) return done()
  reply.answer({
    status: 204,
    headers: {
      'Access-Control-Allow-Methods': METHODS.join(', '),
      'Access-Control-Allow-Headers': headers['access-control-request-headers'] ?? '*',
    },
  })
}

/** A site can point its own name at this machine, and its pages then count as ours. It cannot do that with these. */
function isBeyondDns(host: string): boolean {
  const name = host.replace(/:\d+$/, '').replace(/^\[(.*)\]$/, '$1')
  return isIP(name) !== 0 || /(^|\.)localhost\.?$/i.test(name)
}
