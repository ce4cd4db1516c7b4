// Puts the routes on a Fastify instance. Fastify's defaults that would break fidelity are switched off here.
import Fastify, { type FastifyError, type FastifyReply, type FastifyRequest } from 'fastify'
import type { IncomingMessage, RequestListener } from 'node:http'
import { bodyTooLarge, malformedRequest } from '../domain/refusals/http.ts'
import { LIMITS } from '../lang/limits.ts'
import { open } from './needs.ts'
import { serve, type Service } from './pipeline/serve.ts'
import { answerUnrouted, answerUntidy } from './pipeline/unrouted.ts'
import { tidiedPath } from './reply/redirect.ts'
import { routableUrl, routedPath } from './request/url.ts'
import type { Method, Resource, Route } from './route.ts'

/** Gives the listener for one instance's server. */
export type App = (service: Service) => RequestListener

type Addressed = IncomingMessage & { service: Service }

const METHODS: Method[] = ['GET', 'PUT', 'POST', 'DELETE']

// Shapes decode and check every body, so Fastify's compilers would only slow the start.
const noCompiler = (): never => {
  throw new Error('routes state shapes, not Fastify schemas')
}

function fallback(handle: Route['handle']): Route {
  return { method: METHODS, url: '*', summary: '', needs: open, anyRegion: true, handle }
}

/** It holds no state: each request names the instance that it came to. */
export async function buildApp(resources: readonly Resource[]): Promise<App> {
  const routes = resources.flatMap((resource) => resource.routes)

  function dispatch(route: Route, request: FastifyRequest, reply: FastifyReply): void {
    const tidied = tidiedPath(request.originalUrl)
    const served = tidied ? fallback((call) => answerUntidy(call, resources, tidied)) : route
    serve((request.raw as Addressed).service, served, request, reply)
  }

  function refuseRequest(error: FastifyError, request: FastifyRequest, reply: FastifyReply): void {
    const refusal = error.statusCode === 413 ? bodyTooLarge() : malformedRequest()
    const refusing = fallback(() => Promise.reject(error.statusCode ? refusal : error))
    dispatch(refusing, request, reply)
  }

  const app = Fastify({
    bodyLimit: LIMITS.bodyBytes,
    exposeHeadRoutes: false,
    routerOptions: { maxParamLength: LIMITS.headBytes, querystringParser: () => ({}) },
    schemaController: { compilersFactory: { buildValidator: () => noCompiler, buildSerializer: () => noCompiler } },
    frameworkErrors: refuseRequest,
    rewriteUrl: ({ url = '' }) => routableUrl(url, routes),
  })
  app.addContentTypeParser('*', { parseAs: 'buffer' }, (_request, bytes, done) => done(null, bytes))
  app.setErrorHandler(refuseRequest)
  app.setNotFoundHandler((request, reply) => {
    const allowed = METHODS.filter((method) => app.findRoute({ method, url: request.url }))
    const unrouted = fallback((call) => answerUnrouted({ ...call, path: routedPath(request.url) }, resources, allowed))
    dispatch(unrouted, request, reply)
  })

  for (const route of routes) {
    if (!route.needs) throw new Error(`the route ${route.url} does not say what rights it needs`)
    const method = route.takesHead ? [route.method, 'HEAD'].flat() : route.method
    for (const url of [route.url, ...(route.aliases ?? [])]) {
      app.route({ method, url, handler: (request, reply) => dispatch(route, request, reply) })
    }
  }
  await app.ready()

  return (service) => (incoming, response) => {
    const request = incoming as Addressed
    // To Nomad every body is JSON, whatever it is called.
    if (request.headers['content-type'] !== undefined) request.headers['content-type'] = undefined
    // In HTTP/1.1 it goes without saying that a connection stays open, and Nomad does not say it.
    if (response.shouldKeepAlive && request.httpVersionMinor === 1) response.removeHeader('Connection')
    request.service = service
    app.routing(request, response)
  }
}
