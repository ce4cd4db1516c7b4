// Paths that lead to no route, or not yet.
import type { preHandlerHookHandler, RouteHandlerMethod } from 'fastify'
import { malformedRequest } from '../../domain/refusals/http.ts'
import { isSubtree, redirect, tidiedPath } from '../reply/redirect.ts'
import { hasBrokenEscape, routedPath } from '../request/url.ts'
import { METHODS } from '../route.ts'

/** What Go's server does before Nomad sees the request: a path with empty or dot segments is sent on without them. */
export const checkPath: preHandlerHookHandler = function ({ call, originalUrl }, reply, done) {
  if (hasBrokenEscape(originalUrl)) throw malformedRequest()
  const tidied = tidiedPath(originalUrl)
  if (!tidied) return done()
  reply.answer(redirect(call, isSubtree(tidied, this.resources) ? `${tidied}/` : tidied))
}

export const answerUnrouted: RouteHandlerMethod = function ({ call, url }, reply) {
  const allowed = METHODS.filter((method) => this.findRoute({ method, url }))
  reply.answer(call.scope.unrouted({ ...call, path: routedPath(url) }, this.resources, allowed))
}
