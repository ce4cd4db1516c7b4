// What the app, each request and each reply carry beside Fastify's own.
import type { FastifyInstance, FastifyReply } from 'fastify'
import type { Socket } from 'node:net'
import type { Log } from '../runtime/log.ts'
import type { RequestId } from '../world/calls.ts'
import type { Subject } from '../world/journal.ts'
import type { TrackedRequest } from '../world/lockstep.ts'
import type { Regions } from '../world/regions.ts'
import { encode, type Encoded } from './reply/encode.ts'
import { withHint } from './reply/hint.ts'
import type { Outbox } from './reply/outbox.ts'
import type { Answer, RequestContext, Resource, Route, Scope } from './route.ts'

/** One instance of the emulator. */
export interface Instance {
  regions: Regions
  log: Log
  outbox: Outbox
  cors: readonly string[]
  /** Globs of the names that it may be reached by, besides those that no outside site can own. */
  allowHosts: readonly string[]
  /** With ACLs or TLS, a site that points its name at this machine gains nothing by it. */
  answersAnyHost: boolean
  interceptor: Interceptor | undefined
}

export interface RequestOutcome {
  isWait: boolean
  hasWritten: boolean
}

/** Sees each request to a world in lockstep, and may strike it, as `explore` does. */
export interface Interceptor {
  /** A fault that this adds is in time for the request. */
  before(call: OpenRequest): void
  /** For a request of the program under test that no fault has answered. The reply is yet to be sent. */
  after(call: OpenRequest, outcome: RequestOutcome, reply: Encoded): void
}

/** A call, with what the middleware alone needs to know of it. */
export interface OpenRequest extends RequestContext {
  instance: Instance
  scope: Scope
  /** None for a request that no route takes. */
  route: Route | undefined
  /** Nomad answers it without a look at its state: see `Watch.unless`. */
  isStateless: boolean
  /** As asked for. An unknown one is refused in its turn; until then the request counts as the home region's. */
  region: string
  search: string
  /** Why the body cannot be decoded, which is told in its turn too. */
  bodyError: unknown
  /** Sent by the test itself, so the journal, the faults on routes and least-privilege policies pass it over. */
  isTestRequest: boolean
  /** An injected fault closes the connection in place of the reply. */
  isDropped: boolean
  /** In lockstep, for a request of the program under test. */
  tracked?: TrackedRequest
  /** What a write is about, for the journal. */
  subjects?: Subject[]
  /** Marks its CSI calls, once it has made one. */
  cause: RequestId | undefined
  /** About its body and the hazards that it caused, for whatever reply it gets. */
  hints: string[]
}

declare module 'fastify' {
  interface FastifyInstance {
    resources: readonly Resource[]
    instances: WeakMap<Socket, Instance>
  }
  interface FastifyContextConfig {
    route?: Route
  }
  interface FastifyRequest {
    call: OpenRequest
  }
  interface FastifyReply {
    /** What the `onSend` hooks deliver. Fastify's own serialising would add a type or a charset that Nomad omits. */
    encoded: Encoded
    answer(answer: Answer): void
    sendEncoded(encoded: Encoded): void
  }
}

export function decorate(app: FastifyInstance, resources: readonly Resource[]): void {
  app.decorate('resources', resources)
  app.decorate('instances', new WeakMap())
  app.decorateRequest('call')
  app.decorateReply('encoded')
  app.decorateReply('answer', function (this: FastifyReply, answer: Answer) {
    const { call } = this.request
    this.sendEncoded(encode(call.hints.length > 0 ? withHint(answer, call.hints.join(' ')) : answer, call))
  })
  app.decorateReply('sendEncoded', function (this: FastifyReply, encoded: Encoded) {
    this.encoded = encoded
    this.code(encoded.status).send()
  })
}
