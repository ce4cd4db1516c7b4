// Paths that lead to no route, or not yet.
import type { FastifyInstance, preHandlerHookHandler, RouteHandlerMethod } from 'fastify'
import { malformedRequest } from '../../domain/refusals/http.ts'
import { matchesGlob } from '../../lang/glob.ts'
import { isSubtree, redirect, tidiedPath } from '../reply/redirect.ts'
import { hasBrokenEscape, routedPath } from '../request/url.ts'
import { METHODS, type Method } from '../route.ts'
import { SCOPES } from '../scopes.ts'

/** What Go's server does before Nomad sees the request: a path with empty or dot segments is sent on without them. */
export const checkPath: preHandlerHookHandler = function ({ call, originalUrl }, reply, done) {
  if (hasBrokenEscape(originalUrl)) throw malformedRequest()
  const tidied = tidiedPath(originalUrl)
  if (!tidied) return done()
  reply.answer(redirect(call, isSubtree(tidied, this.resources) ? `${tidied}/` : tidied))
}

export const answerUnrouted: RouteHandlerMethod = function ({ call, url }, reply) {
  reply.answer(call.scope.unrouted({ ...call, path: routedPath(url) }, this.resources, methodsServedAt(this, url)))
}

export function methodsServedAt(app: FastifyInstance, url: string): Method[] {
  const path = routedPath(url)
  if (SCOPES.some(({ reservedPaths }) => reservedPaths.some((pattern) => matchesGlob(pattern, path)))) return []
  return METHODS.filter((method) => app.findRoute({ method, url }))
}
