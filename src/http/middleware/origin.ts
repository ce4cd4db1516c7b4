// Any web page can send requests to localhost. Those from another site are refused unless --cors names it. A site can
// also point its own name at this machine: its reads then carry no Origin, and only Host gives them away.
import type { onRequestHookHandler } from 'fastify'
import { isIP } from 'node:net'
import { foreignHost, foreignOrigin } from '../../domain/refusals/http.ts'
import { matchesGlob } from '../../lang/glob.ts'
import type { Instance } from '../decorators.ts'
import { METHODS } from '../route.ts'

/** A name with no dot, or one under a domain that is not in the public DNS. */
const PRIVATE_NAME = /^[^.]*$|(^|\.)(internal|local|localhost|svc|consul|test)\.?$/

export function allowedSites(options: {
  cors?: string[]
  allowHosts?: string[]
  acl?: boolean
  tls?: string | boolean
  mtls?: boolean
}): Pick<Instance, 'cors' | 'allowHosts' | 'answersAnyHost'> {
  const { cors = [], allowHosts = [], acl, tls, mtls } = options
  const corsHosts = cors.map((origin) => (origin === '*' ? origin : new URL(origin).hostname))
  return { cors, allowHosts: [...allowHosts, ...corsHosts], answersAnyHost: Boolean(acl || tls || mtls) }
}

export const checkOrigin: onRequestHookHandler = ({ call, method, headers }, reply, done) => {
  const { origin, host = '' } = headers
  const { cors, allowHosts, answersAnyHost } = call.instance
  if (!answersAnyHost) checkHost(host, allowHosts)
  if (origin === undefined) return done()

  const isOwn = origin.replace(/^https?:\/\//, '') === host
  if (cors.includes(origin) || cors.includes('*')) {
    // On the raw reply, so that a cached one gets them too.
    reply.raw.setHeader('Access-Control-Allow-Origin', origin).setHeader('Access-Control-Expose-Headers', '*')
  } else if (!isOwn) {
    throw foreignOrigin(origin)
  } else {
    // Even with ACLs, since a page could be the first to bootstrap them.
    checkHost(host, allowHosts)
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

function checkHost(host: string, allowHosts: readonly string[]): void {
  const name = host.replace(/:\d*$/, '').toLowerCase()
  if (isIP(name.replace(/^\[(.*)\]$/, '$1')) || PRIVATE_NAME.test(name)) return
  if (!allowHosts.some((glob) => matchesGlob(glob, name.replace(/\.$/, '')))) throw foreignHost(name)
}
