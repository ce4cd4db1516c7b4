// Puts the routes on a Fastify instance. Fastify's defaults that would break fidelity are switched off here.
import Fastify, { type FastifyError, type FastifyInstance, type FastifyReply, type FastifyRequest } from 'fastify'
import { bodyTooLarge, malformedRequest } from '../domain/refusals/http.ts'
import { LIMITS } from '../lang/limits.ts'
import { routableUrl } from './pipeline/decode.ts'
import { open } from './pipeline/needs.ts'
import { tidiedPath } from './pipeline/redirect.ts'
import { serve, type Service } from './pipeline/serve.ts'
import { answerUnrouted, answerUntidy } from './pipeline/unrouted.ts'
import type { Method, Resource, Route } from './route.ts'

const METHODS: Method[] = ['GET', 'PUT', 'POST', 'DELETE']

// A filter at its limit triples in a URL, and Nomad takes IDs of any length.
const LONGEST_HEAD = 128 * 1024

// Shapes decode and check every body, so Fastify's compilers would only slow the start.
const noCompiler = (): never => {
  throw new Error('routes state shapes, not Fastify schemas')
}

function fallback(handle: Route['handle']): Route {
  return { method: METHODS, url: '*', summary: '', needs: open, anyRegion: true, handle }
}

export function buildApp(service: Service, resources: readonly Resource[]): FastifyInstance {
  function dispatch(route: Route, request: FastifyRequest, reply: FastifyReply): void {
    const tidied = tidiedPath(request.originalUrl)
    serve(service, tidied ? fallback((call) => answerUntidy(call, resources, tidied)) : route, request, reply)
  }

  function refuseRequest(error: FastifyError, request: FastifyRequest, reply: FastifyReply): void {
    const refusal = error.statusCode === 413 ? bodyTooLarge() : malformedRequest()
    dispatch(
      fallback(() => Promise.reject(error.statusCode ? refusal : error)),
      request,
      reply,
    )
  }

  const app = Fastify({
    bodyLimit: LIMITS.bodyBytes,
    exposeHeadRoutes: false,
    forceCloseConnections: true,
    http: { maxHeaderSize: LONGEST_HEAD },
    routerOptions: { maxParamLength: LONGEST_HEAD, querystringParser: () => ({}) },
    schemaController: { compilersFactory: { buildValidator: () => noCompiler, buildSerializer: () => noCompiler } },
    frameworkErrors: refuseRequest,
    rewriteUrl(request) {
      // To Nomad every body is JSON, whatever it is called.
      if (request.headers['content-type'] !== undefined) delete request.headers['content-type']
      return routableUrl(request.url ?? '')
    },
  })
  app.addContentTypeParser('*', { parseAs: 'buffer' }, (_request, bytes, done) => done(null, bytes))
  app.setErrorHandler(refuseRequest)
  app.setNotFoundHandler((request, reply) => {
    const allowed = METHODS.filter((method) => app.findRoute({ method, url: request.url }))
    dispatch(
      fallback((call) => answerUnrouted(call, resources, allowed)),
      request,
      reply,
    )
  })

  for (const route of resources.flatMap(({ routes }) => routes)) {
    if (!route.needs) throw new Error(`the route ${route.url} does not say what rights it needs`)
    for (const url of [route.url, ...(route.aliases ?? [])]) {
      app.route({ method: route.method, url, handler: (request, reply) => dispatch(route, request, reply) })
    }
  }
  return app
}
