// From an answer to the bytes of a reply.
import { deflateRawSync, gzipSync } from 'node:zlib'
import { encodeJson } from '../../lang/json/encode.ts'
import type { Answer, Call } from '../route.ts'
import { HINT_HEADER } from './hint.ts'

export interface Encoded {
  status: number
  /** Names and values in turn, as `writeHead` takes them. */
  headers: string[]
  /** A text here is bytes, one to a character. */
  body: Buffer | string
  hint?: string
  stream?: () => void
}

// Node sends a text together with the headers, which for a short body is quicker than sending a buffer after them.
const SHORT_BODY_BYTES = 8192

const COMPRESSORS = { gzip: gzipSync, deflate: deflateRawSync }

/** The first that the client names. Nomad passes over one that has a weight, such as `gzip;q=0.5`. */
export function compressionOf({ headers }: Pick<Call, 'headers'>): keyof typeof COMPRESSORS | undefined {
  const accepted = headers['accept-encoding']?.split(',').map((name) => name.trim())
  return accepted?.find((name) => name === 'gzip' || name === 'deflate')
}

export function encode(answer: Answer, call: Pick<Call, 'headers' | 'path' | 'query'>): Encoded {
  const { status = 200, stream } = answer
  const { type, content } = contentOf(answer, call.query)
  const vary = call.path.startsWith('/v1/client/') ? 'Accept-Encoding, Origin' : 'Accept-Encoding'
  const headers = { ...(type && { 'Content-Type': type }), Vary: vary, ...answer.headers }
  const flat = Object.entries(headers).flatMap(([name, value]) => [name, headerValue(value)])
  let body = Buffer.from(content)
  if (stream || status === 204) return { status, headers: flat, body, stream }

  const compression = compressionOf(call)
  if (compression) {
    body = COMPRESSORS[compression](body, { level: 1 })
    flat.push('Content-Encoding', compression)
  }
  flat.push('Content-Length', String(body.length))
  const bytes = body.length <= SHORT_BODY_BYTES ? body.toString('latin1') : body
  return { status, headers: flat, body: bytes, hint: answer.headers?.[HINT_HEADER] }
}

function contentOf({ body, text }: Answer, query: URLSearchParams): { type?: string; content: string } {
  if (body === undefined) return text ? { type: 'text/plain; charset=utf-8', content: text } : { content: '' }
  const pretty = query.has('pretty') && query.get('pretty') !== '0'
  return { type: 'application/json', content: encodeJson(body, { pretty }) }
}

// Node writes a header as Latin-1, and Go as UTF-8. A control character could end the header early.
function headerValue(value: string): string {
  return /^[ -~]*$/.test(value) ? value : Buffer.from(value.replace(/\p{Cc}/gu, ' ')).toString('latin1')
}
