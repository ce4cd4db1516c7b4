// A client on node:http, because fetch tidies paths, adds a content type and follows redirects.
import { request, type IncomingHttpHeaders, type IncomingMessage } from 'node:http'
import { gunzipSync, inflateRawSync } from 'node:zlib'
import { parseExact, stringifyExact } from './exact-json.ts'

export interface Endpoint {
  address: string
  token?: string
}

export interface RequestOptions {
  /** Sent as JSON. Bigints keep every digit. */
  body?: unknown
  /** Sent as it is. */
  raw?: string | Buffer
  headers?: Record<string, string | string[]>
  /** Replaces the server's management token; `null` sends none. */
  token?: string | null
}

export interface Reply {
  status: number
  headers: IncomingHttpHeaders
  text: string
  /** The parsed body, when the reply is JSON. */
  json?: any
}

const DECOMPRESSORS: Record<string, typeof gunzipSync | undefined> = { gzip: gunzipSync, deflate: inflateRawSync }

/** Sends a request such as `GET /v1/regions`, and resolves as soon as the headers arrive. */
export function open(server: Endpoint, line: string, options: RequestOptions = {}): Promise<IncomingMessage> {
  const [method, path] = line.split(' ')
  const token = options.token === undefined ? server.token : options.token
  const payload = options.raw ?? stringifyExact(options.body)
  const headers = {
    ...(token && { 'X-Nomad-Token': token }),
    ...(payload !== undefined && { 'Content-Length': Buffer.byteLength(payload) }),
    ...options.headers,
  }
  return new Promise((resolve, reject) => {
    request(server.address, { method, path, headers }, resolve).on('error', reject).end(payload)
  })
}

export async function send(server: Endpoint, line: string, options?: RequestOptions): Promise<Reply> {
  const response = await open(server, line, options)
  const { statusCode: status = 0, headers } = response
  const bytes = Buffer.concat(await response.toArray())
  const decompress = DECOMPRESSORS[headers['content-encoding'] ?? '']
  const text = (decompress && bytes.length > 0 ? decompress(bytes) : bytes).toString()
  // Nomad calls the JSON of a variable's conflict plain text.
  const isConflict = status === 409 && text.startsWith('{')
  const isJson = isConflict || (text !== '' && headers['content-type']?.startsWith('application/json'))
  return { status, headers, text, json: isJson ? parseExact(text) : undefined }
}

/** Sends a request that must succeed, and gives its parsed body. */
export async function call(server: Endpoint, line: string, body?: unknown): Promise<any> {
  const { status, text, json } = await send(server, line, { body })
  if (status >= 300) throw new Error(`${line}: ${status} ${text}`)
  return json
}
