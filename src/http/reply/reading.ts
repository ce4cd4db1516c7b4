// The reply of a route that watches something. It is cached until something that its handler read has changed.
import { Refusal } from '../../domain/refusal.ts'
import type { Answer, RequestContext, Route, Watch } from '../route.ts'
import { kindsOf } from '../watch.ts'
import { compressionOf, encode, prepare, type Encoded } from './encode.ts'
import { nomadError } from './hint.ts'
import { INDEX_HEADER, queryHeaders } from './meta.ts'

export interface Reading {
  reply: Encoded
  index: number
  foundNothing: boolean
}

/** The index of a table moves with every write to it, so it is put on a reading each time that it is sent. */
interface CachedReply {
  reading: Reading
  hasOwnIndex: boolean
}

// Roughly what the headers and the objects around a body take.
const OVERHEAD_BYTES = 1024

export function readNow(route: Route, watch: Watch, call: RequestContext): Reading {
  const { ledger } = call.cluster.store
  // A token has a new `caller` whenever its rights may have changed.
  const cached = ledger.memo.get(call.caller, memoKey(call), () => toCache(answerOf(route, call), watch, call), bytesOf)
  if (cached.hasOwnIndex) return cached.reading
  let index = 0
  for (const kind of kindsOf(watch, call)) index = Math.max(index, ledger.indexOf(kind))
  if (index !== cached.reading.index) cached.reading = withIndex(cached.reading, index)
  return cached.reading
}

/** `index` and `wait` say when to answer and not what, so waiters share one reply. */
function memoKey(call: RequestContext): string {
  const { url = '' } = call.response.req
  const what = call.query.has('index') ? withoutTiming(url) : url
  return `${call.headers.host} ${compressionOf(call)} ${what}`
}

// Elsewhere than at the start of a parameter they are part of a name, as in /v1/volume/csi/a&wait=1.
function withoutTiming(url: string): string {
  const queryStart = url.indexOf('?') + 1
  return url.slice(0, queryStart) + url.slice(queryStart).replace(/(?<=^|&)(index|wait)=[^&]*/g, '')
}

/** A 404 is an answer like any other here: it has an index, and a client can wait on it. */
function answerOf(route: Route, call: RequestContext): Answer {
  try {
    const answer = route.handle(call)
    // A write could slip in between such an answer and its index.
    if (answer instanceof Promise) throw new Error(`${route.url} has a watch, so it must answer without a promise`)
    return answer
  } catch (error) {
    if (error instanceof Refusal && error.status === 404) return nomadError(error)
    throw error
  }
}

function toCache(answer: Answer, watch: Watch, call: RequestContext): CachedReply {
  const isMissing = answer.status === 404
  const given = answer.headers?.[INDEX_HEADER]
  const hasNoIndex = isMissing && watch.missingHasNoIndex === true
  // A restored record has an old index of its own, yet a client that has seen a later one must hear of it.
  const index = hasNoIndex || given === undefined ? 0 : Math.max(Number(given), call.world.watchers.replacedAt)
  const headers = { ...queryHeaders(0), ...answer.headers, [INDEX_HEADER]: String(index) }
  const foundNothing = isMissing || (Array.isArray(answer.body) && answer.body.length === 0)
  const reading = { reply: prepare(encode({ ...answer, headers }, call)), index, foundNothing }
  return { reading, hasOwnIndex: hasNoIndex || given !== undefined }
}

function withIndex({ reply, foundNothing }: Reading, index: number): Reading {
  const { prepared } = reply
  const head = prepared?.head.with(prepared.head.indexOf(INDEX_HEADER) + 1, String(index))
  const headers = { ...reply.headers, [INDEX_HEADER]: String(index) }
  return {
    reply: { ...reply, headers, prepared: prepared && head && { head, body: prepared.body } },
    index,
    foundNothing,
  }
}

function bytesOf({ reading }: CachedReply): number {
  return reading.reply.body.length + OVERHEAD_BYTES
}
