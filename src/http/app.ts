// The Fastify app: two scopes of routes, and the steps that a request takes in either.
import Fastify, { type FastifyInstance } from 'fastify'
import type { RequestListener } from 'node:http'
import { LIMITS } from '../lang/limits.ts'
import { decorate, type Instance } from './decorators.ts'
import { checkRights } from './middleware/acl.ts'
import { blockingQuery } from './middleware/blocking.ts'
import { checkInput, decodeBody, ignoreContentType } from './middleware/body.ts'
import { dateByClock, deliver } from './middleware/delivery.ts'
import { errorHandler } from './middleware/errors.ts'
import { dropConnection, injectFaults } from './middleware/faults.ts'
import { noteInJournal } from './middleware/journal.ts'
import { enterLockstep, leaveLockstep } from './middleware/lockstep.ts'
import { runOperation } from './middleware/operation.ts'
import { checkOrigin } from './middleware/origin.ts'
import { answerUnrouted, checkPath, methodsServedAt } from './middleware/paths.ts'
import { answerFromStub, yieldsToStubs } from './middleware/stubs.ts'
import { noteSubjects } from './middleware/subjects.ts'
import { awaitWorld, checkRegion, openCall } from './middleware/world.ts'
import { routableUrl } from './request/url.ts'
import type { Method, Resource, Route, Scope } from './route.ts'
import { scopeOf, SCOPES } from './scopes.ts'

/** In Nomad's order, which decides the refusal of a request that has several faults. */
function addSteps(app: FastifyInstance, scope: Scope): void {
  app.addHook('onRequest', openCall(scope))
  app.addHook('onRequest', checkOrigin)
  app.addHook('onRequest', ignoreContentType)

  // A body can name the region and the token, so whatever depends on those comes after it.
  app.addHook('preValidation', decodeBody)

  app.addHook('preHandler', awaitWorld)
  app.addHook('preHandler', noteSubjects)
  app.addHook('preHandler', injectFaults)
  app.addHook('preHandler', enterLockstep)
  app.addHook('preHandler', checkPath)
  app.addHook('preHandler', answerFromStub)
  app.addHook('preHandler', checkInput)
  app.addHook('preHandler', checkRegion)
  app.addHook('preHandler', checkRights)
  app.addHook('preHandler', blockingQuery)

  // Here the handler runs: `runOperation` for a route, or else `answerUnrouted`.
  app.setNotFoundHandler(answerUnrouted)
  app.setErrorHandler(errorHandler)

  // Not in `onResponse`, which a closed connection skips, and which a client could outrun to the journal.
  app.addHook('onSend', leaveLockstep)
  app.addHook('onSend', noteInJournal)
  app.addHook('onSend', dropConnection)
  app.addHook('onSend', dateByClock)
  app.addHook('onSend', deliver)
}

function addRoute(app: FastifyInstance, route: Route): void {
  if (!route.needs) throw new Error(`the route ${route.url} does not say what rights it needs`)
  const method = route.takesAnyMethod ? app.supportedMethods : [route.method, route.takesHead ? 'HEAD' : []].flat()
  for (const url of [route.url, ...(route.aliases ?? [])]) {
    app.route({ method, url: url.slice(app.prefix.length), config: { route }, handler: runOperation(route) })
  }
}

// Shapes decode and check every body, so Fastify's compilers would only slow the start.
const noCompiler = (): never => {
  throw new Error('routes state shapes, not Fastify schemas')
}

export interface App {
  /** For one instance's server. */
  listener(instance: Instance): RequestListener
  methodsServedAt(path: string): Method[]
}

/** The instances in a process can share it: each connection is known to belong to one of them. */
export async function buildApp(resources: readonly Resource[]): Promise<App> {
  const routes = resources.flatMap((resource) => resource.routes)
  const app = Fastify({
    bodyLimit: LIMITS.bodyBytes,
    exposeHeadRoutes: false,
    routerOptions: { maxParamLength: LIMITS.settingsBytes, querystringParser: () => ({}) },
    schemaController: { compilersFactory: { buildValidator: () => noCompiler, buildSerializer: () => noCompiler } },
    rewriteUrl: ({ url = '' }) => routableUrl(url, routes),
  })
  decorate(app, resources)
  app.addContentTypeParser('*', { parseAs: 'buffer' }, (_request, bytes, done) => done(null, bytes))

  for (const scope of SCOPES) {
    const plugin = async (scoped: FastifyInstance): Promise<void> => {
      addSteps(scoped, scope)
      for (const route of routes) if (scopeOf(route) === scope) addRoute(scoped, route)
      for (const path of scope.reservedPaths) scoped.all(path, answerUnrouted)
    }
    app.register(plugin, { prefix: scope.prefix })
  }
  await app.ready()

  return {
    listener: (instance) => (request, response) => {
      app.instances.set(request.socket, instance)
      app.routing(request, response)
    },
    methodsServedAt: (path) => (yieldsToStubs(path, resources) ? [] : methodsServedAt(app, routableUrl(path, routes))),
  }
}
