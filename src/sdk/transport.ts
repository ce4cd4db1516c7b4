import http from 'node:http'
import https from 'node:https'
import { text } from 'node:stream/consumers'
import { TEST_REQUEST_HEADER } from '../domain/test-request.ts'
import type { TlsEnv } from '../domain/tls.ts'
import { errorCodeOf } from '../lang/http-status.ts'
import { clientTls, tlsEnvIn, withTlsAdvice, type ClientTls } from './tls.ts'

/** A control or a request that the emulator refused. */
export class MockError extends Error {
  override readonly name = 'MockError'
  readonly status: number
  /** Such as `NOT_FOUND`. */
  readonly code: string
  /** The cause and the fix. */
  readonly hint: string | undefined

  constructor(status: number, code: string, message: string, hint?: string) {
    // A test runner prints only the message, and `Permission denied` alone tells nothing.
    super(hint && status === 403 ? `${message}: ${hint}` : message)
    this.status = status
    this.code = code
    this.hint = hint
  }
}

export interface Transport {
  address: string
  token: string | undefined
  /** Both are empty without TLS. */
  tlsEnv: TlsEnv
  tls: ClientTls
  /** `path` is what follows `/_mock/`. */
  send<Reply>(method: string, path: string, query: Record<string, string>, body?: unknown): Promise<Reply>
  /** A request to Nomad's API, marked as the test's own. `path` may have a query, whose region wins. */
  request<Reply>(method: string, path: string, region: string, body?: unknown): Promise<Reply>
  close(): void
}

interface Exchange {
  status: number
  /** Parsed if it is JSON, and absent if it is empty. */
  reply: unknown
  hint: string | undefined
}

/** The body of a control's refusal. */
type Refused = Partial<Record<'error' | 'message', string>>

/**
 * Has connections of its own, unlike fetch, so that closing leaves none open. When one fails, `checkAlive` may reject
 * with a better cause.
 */
export function openTransport(
  address: string,
  token: string | undefined,
  env: TlsEnv = {},
  checkAlive?: () => Promise<void>,
): Transport {
  if (!/^https?:\/\//.test(address))
    throw new TypeError(`expected an address like http://127.0.0.1:4646, got "${address}"`)
  const client = address.startsWith('https:') ? https : http
  const tlsEnv = client === https ? tlsEnvIn(env) : {}
  const tls = clientTls(tlsEnv)
  const agent = new client.Agent({ ...tls, keepAlive: true })
  const base = address.replace(/\/+$/, '')

  async function explain(error: unknown): Promise<never> {
    await checkAlive?.()
    throw error
  }

  async function exchange(method: string, url: string, body: unknown, marks = {}): Promise<Exchange> {
    const headers = { ...marks, ...(token && { 'X-Nomad-Token': token }) }
    const response = await new Promise<http.IncomingMessage>((resolve, reject) => {
      const request = client.request(url, { method, agent, headers }, resolve)
      request.on('error', (error) => reject(withTlsAdvice(error))).end(JSON.stringify(body))
    }).catch(explain)
    const reply = (await text(response).catch(explain)) || undefined
    return {
      status: response.statusCode ?? 0,
      reply: reply && response.headers['content-type'] === 'application/json' ? JSON.parse(reply) : reply,
      hint: response.headers['x-mock-hint'] as string | undefined,
    }
  }

  async function send<Reply>(
    method: string,
    path: string,
    query: Record<string, string>,
    body?: unknown,
  ): Promise<Reply> {
    const url = `${base}/_mock/${path}?${new URLSearchParams(query)}`
    const { status, reply, hint } = await exchange(method, url, body)
    if (status < 300) return reply as Reply
    const { error = 'UNEXPECTED_REPLY', message = `${method} ${url} answered ${status}` } = Object(reply) as Refused
    throw new MockError(status, error, message, hint)
  }

  async function request<Reply>(method: string, path: string, region: string, body?: unknown): Promise<Reply> {
    if (!path.startsWith('/')) throw new TypeError(`expected a path like /v1/jobs, got "${path}"`)
    const url = new URL(base + path)
    if (!url.searchParams.has('region')) url.search += `${url.search && '&'}${new URLSearchParams({ region })}`
    const { status, reply, hint } = await exchange(method, url.href, body, { [TEST_REQUEST_HEADER]: 'true' })
    if (status < 300) return reply as Reply
    const message = typeof reply === 'string' ? reply : (Object(reply) as Refused).message
    throw new MockError(status, errorCodeOf(status), message ?? `${method} ${path} answered ${status}`, hint)
  }

  return { address: base, token, tlsEnv, tls, send, request, close: () => agent.destroy() }
}
