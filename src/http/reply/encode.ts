// From an answer to the bytes of a reply.
import { pipeline } from 'node:stream'
import { deflateRawSync, gzipSync } from 'node:zlib'
import { replyTooLarge } from '../../domain/refusals/http.ts'
import { encodeJson, jsonPieces } from '../../lang/json/encode.ts'
import { roughSize } from '../../lang/json/size.ts'
import { LIMITS } from '../../lang/limits.ts'
import type { Answer, RequestContext, Headers } from '../route.ts'
import { EncodedList } from './encoded-list.ts'
import { HINT_HEADER } from './hint.ts'

export interface Encoded {
  status: number
  headers: Headers
  body: Buffer
  /** For a reply that is sent many times: names and values in turn, and bytes as a text of one to a character. */
  prepared?: { head: string[]; body: Buffer | string }
  hint?: string
  /** The text of a refusal. */
  error?: string
  stream?: () => void
}

type Call = Pick<RequestContext, 'headers' | 'method' | 'path' | 'query' | 'response'>

// Node sends a text together with the headers, which for a short body is quicker than sending a buffer after them.
const SHORT_BODY_BYTES = 8192

/** On Nomad, which says so in `Vary`. */
const OPEN_TO_ANY_ORIGIN = /^\/v1\/(client\/(?!gc$)|var\/|vars$)/

const COMPRESSORS = { gzip: gzipSync, deflate: deflateRawSync }

/** The first that the client names. Nomad passes over one that has a weight, such as `gzip;q=0.5`. */
export function compressionOf({ headers }: Pick<RequestContext, 'headers'>): keyof typeof COMPRESSORS | undefined {
  const accepted = headers['accept-encoding']?.split(',').map((name) => name.trim())
  return accepted?.find((name) => name === 'gzip' || name === 'deflate')
}

export function encode(answer: Answer, call: Call): Encoded {
  const { status = 200 } = answer
  const { type, content, stream = answer.stream } = contentOf(answer, call)
  const variesByOrigin = status !== 307 && OPEN_TO_ANY_ORIGIN.test(call.path)
  const vary = variesByOrigin ? 'Accept-Encoding, Origin' : 'Accept-Encoding'
  const headers: Headers = type ? { 'Content-Type': type, Vary: vary } : { Vary: vary }
  for (const [name, value] of Object.entries(answer.headers ?? {})) headers[name] = headerValue(value)
  let body = content
  if (stream || status === 204) return { status, headers, body, stream }

  const compression = compressionOf(call)
  if (compression) {
    body = COMPRESSORS[compression](body, { level: 1 })
    headers['Content-Encoding'] = compression
  }
  headers['Content-Length'] = String(body.length)
  const error = status >= 400 ? (answer.error ?? content.toString()) : undefined
  return { status, headers, body, hint: headers[HINT_HEADER], error }
}

export function prepare(encoded: Encoded): Encoded {
  const { headers, body } = encoded
  const bytes = body.length <= SHORT_BODY_BYTES ? body.toString('latin1') : body
  return { ...encoded, prepared: { head: Object.entries(headers).flat(), body: bytes } }
}

function contentOf(
  { body, text }: Answer,
  { method, query, response }: Call,
): { type?: string; content: Buffer; stream?: () => void } {
  if (body === undefined) return { type: text && 'text/plain; charset=utf-8', content: Buffer.from(text ?? '') }
  const pretty = query.has('pretty') && query.get('pretty') !== '0'
  if (roughSize(body, LIMITS.dataBytes, pretty ? 0 : undefined) > LIMITS.dataBytes) {
    if (method === 'GET' || method === 'HEAD') throw replyTooLarge()
    // A write is done by now, and a refusal would say that it is not. A failure here is a client that has left.
    const stream = (): void => void pipeline(jsonPieces(body, { pretty }), response, () => {})
    return { type: 'application/json', content: Buffer.alloc(0), stream }
  }
  const content = body instanceof EncodedList && !pretty ? body.bytes() : Buffer.from(encodeJson(body, { pretty }))
  return { type: 'application/json', content }
}

// Node writes a header as Latin-1, and Go as UTF-8. A control character could end the header early.
function headerValue(value: string): string {
  return /^[ -~]*$/.test(value) ? value : Buffer.from(value.replace(/\p{Cc}/gu, ' ')).toString('latin1')
}
