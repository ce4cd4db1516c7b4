// A route is plain data. The middleware serves it, and the OpenAPI spec and the table of rights are derived from it.
import type { IncomingHttpHeaders, ServerResponse } from 'node:http'
import type { Caller } from '../cluster/acl/caller.ts'
import type { Cluster } from '../cluster/cluster.ts'
import type { Demand } from '../domain/acl/caller.ts'
import type { Refusal } from '../domain/refusal.ts'
import type { Shape } from '../lang/shape/shape.ts'
import type { Change, Kind } from '../store/changes.ts'
import type { Addressing } from '../wire/addressing.ts'
import type { Regions } from '../world/regions.ts'
import type { World } from '../world/world.ts'

export const METHODS = ['GET', 'PUT', 'POST', 'DELETE'] as const
export type Method = (typeof METHODS)[number]
export type Headers = Record<string, string>

/** Nomad takes either method for most writes. */
export const PUT_OR_POST: Method[] = ['PUT', 'POST']

/** A request, decoded. */
export interface RequestContext<Body = unknown> {
  regions: Regions
  world: World
  cluster: Cluster
  caller: Caller
  /** Of the caller's token; empty without one. */
  tokenSecret: string
  method: string
  path: string
  /** The value of `:name` in the route's URL. */
  param(name: string): string
  query: URLSearchParams
  /** From the query, or else the route's `addressing`; `default` when they name none. */
  namespace: string
  headers: IncomingHttpHeaders
  body: Body
  /** Emits `close` when the client hangs up. Only a `stream` writes to it. */
  response: ServerResponse
}

/** At most one of `body`, `text` and `stream`. With none, the reply is empty. */
export interface Answer {
  status?: number
  headers?: Headers
  /** Sent as JSON. */
  body?: unknown
  text?: string
  /** For the journal, where a refusal's body says more than its message. */
  error?: string
  /** Takes over the response, once the status and headers are sent. */
  stream?: () => void
}

/** The rights that a route needs. needs.ts has the words to state them in. */
export interface Need<Body = unknown> {
  /** For people, in Markdown. */
  words: string
  /** All that this request asks of its caller. */
  demands(call: RequestContext<Body>): Demand[]
  /** Where Nomad starts work before it has checked all of those: the ones that come first. The handler checks the rest. */
  demandsAtFirst?(call: RequestContext<Body>): Demand[]
  /** What a list needs in order to show anything. Nobody is refused for it, but a least-privilege policy has it. */
  wants?(call: RequestContext<Body>): Demand[]
  /** Whose rights count, where they are not those of the request's own region. */
  callerOf?(call: RequestContext<Body>): Caller
  /** Where Nomad refuses with something other than a 403. */
  refusal?(call: RequestContext<Body>, denial: Refusal): Refusal
}

/** What a blocking query waits for. watch.ts has the usual ones. */
export interface Watch {
  /** The reply's index is that of the last write to these, unless the handler gives its own with `indexHeader`. */
  kind: Kind | readonly Kind[] | ((call: RequestContext) => readonly Kind[])
  /**
   * Whether a change of those kinds wakes this read. Without it, each one does.
   * `foundNothing` says that the read now gives a 404 or an empty list.
   */
  concerns?(call: RequestContext, change: Change, foundNothing: boolean): boolean
  /** A 404 has the index 0. */
  missingHasNoIndex?: boolean
  /** When Nomad answers without looking at its state, and so with no index, no wait and no need of rights. */
  unless?(call: RequestContext): boolean
}

export interface Route<Body = unknown> {
  method: Method | Method[]
  url: string
  /** Other URLs that Nomad serves the same way. The spec leaves them out. */
  aliases?: string[]
  /** `HEAD` reaches it too, which elsewhere is an invalid method. The spec leaves that out. */
  takesHead?: boolean
  /** Nomad does not look at the method. The spec shows the usual one. */
  takesAnyMethod?: boolean
  /** The route's operationId, which a generated client names its method for. */
  name: string
  summary: string
  description?: string
  needs: Need<NoInfer<Body>>
  /** For the spec: those parameters of its path that are not as openapi/examples.ts has them. */
  params?: Record<string, Shape>
  /** For the spec: query parameters of its own, each with a described shape, or the description of an optional string. */
  query?: Record<string, Shape | string>
  /** Request headers that it reads, each with its description. */
  requestHeaders?: Record<string, string>
  /** Under /v1 it is decoded as Go would; under /_mock it is checked strictly. */
  body?: Shape<Body>
  /** No body at all reads as `{}`. Always so under /_mock. */
  bodyIsOptional?: boolean
  /** Where Nomad has another status, or other words, for any body that it cannot read. */
  bodyRefusal?(usual: Refusal): Refusal
  /** The route's refusals may quote a value of the body, so the journal keeps only their first words. */
  quotesBody?: boolean
  /** In place of `body`: the handler gets the bytes as they came. */
  takesBytes?: boolean
  /** Where the body may name the namespace or the region, or hold the token. */
  addressing?(body: NoInfer<Body>): Addressing
  /** For the spec: the body of a success, and its status if not 200. */
  reply?: Shape
  replyStatus?: number
  /** For the spec: typical refusals, from the catalogue. */
  refusals?: () => Refusal[]
  /**
   * Makes it a blocking read, with Nomad's index headers. Its replies are cached until what they read changes,
   * so they may depend on nothing but the URL, the token and the store, and `handle` may not give a promise.
   */
  watch?: Watch
  /** The handler opens an operation of its own, or needs none. Any other handler without a `watch` runs inside one. */
  ownsOperation?: boolean
  /** A test's stub answers ahead of it, and for any other method at its path. Never for a route about storage. */
  yieldsToStubs?: boolean
  /** Nomad answers it whatever region is asked for. */
  anyRegion?: boolean
  /** What Nomad answers in place of a 403. */
  whenDenied?(refusal: Refusal, call: RequestContext): Answer
  /** Refusals that Nomad gives before it reads the body. */
  beforeBody?(call: RequestContext): void
  /** Refusals that Nomad gives before it looks at the token. */
  beforeAuth?(call: RequestContext<NoInfer<Body>>): void
  handle(call: RequestContext<Body>): Answer | Promise<Answer>
}

/** The routes of one kind of thing, which the spec shows under one tag. */
export interface Resource {
  name: string
  description: string
  routes: Route[]
  /**
   * By path prefix: how Nomad refuses what no route takes, given the method and the rest of the path.
   * Where this gives nothing, v1/unrouted.ts has the general rules.
   */
  unmatched?: Record<string, (method: string, rest: string) => Refusal | undefined>
}

/** What sets Nomad's API and the controls apart. */
export interface Scope {
  prefix: string
  /** What its requests cause is complete at once, and is no part of what the program under test needs. */
  isControl: boolean
  /** `advise` hears of what is accepted, and is probably a mistake. */
  decode(shape: Shape, text: string, route: Route, advise: (hint: string) => void): unknown
  refuse(refusal: Refusal): Answer
  /** Paths that no route is to take for a value of its parameter. */
  reservedPaths: readonly string[]
  unknownRegion(name: string, known: readonly string[]): Refusal
  /** For a request that no route takes. `allowed` holds the methods that routes do take at its path. */
  unrouted(call: RequestContext, resources: readonly Resource[], allowed: readonly Method[]): Answer
}

/** Infers the type of `call.body` from the route's shape. */
export function route<Body = undefined>(definition: Route<Body>): Route {
  return definition as Route
}
