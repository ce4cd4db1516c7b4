import http from 'node:http'
import https from 'node:https'
import { text } from 'node:stream/consumers'
import type { TlsEnv } from '../domain/tls.ts'
import { clientTls, tlsEnvIn, withTlsAdvice, type ClientTls } from './tls.ts'

/** A control that the emulator refused. */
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
  close(): void
}

// It has connections of its own, unlike fetch, so that closing leaves none open.
export function openTransport(address: string, token: string | undefined, env: TlsEnv = {}): Transport {
  if (!/^https?:\/\//.test(address))
    throw new TypeError(`expected an address like http://127.0.0.1:4646, got "${address}"`)
  const client = address.startsWith('https:') ? https : http
  const tlsEnv = client === https ? tlsEnvIn(env) : {}
  const tls = clientTls(tlsEnv)
  const agent = new client.Agent({ ...tls, keepAlive: true })
  const base = address.replace(/\/+$/, '')

  async function send<Reply>(
    method: string,
    path: string,
    query: Record<string, string>,
    body?: unknown,
  ): Promise<Reply> {
    const url = `${base}/_mock/${path}?${new URLSearchParams(query)}`
    const response = await new Promise<http.IncomingMessage>((resolve, reject) => {
      const request = client.request(url, { method, agent, headers: token ? { 'X-Nomad-Token': token } : {} }, resolve)
      request.on('error', (error) => reject(withTlsAdvice(error))).end(JSON.stringify(body))
    })
    const reply = await text(response)
    const status = response.statusCode ?? 0
    if (status < 300) return (reply ? JSON.parse(reply) : undefined) as Reply

    const isOurs = response.headers['content-type'] === 'application/json'
    const { error = 'UNEXPECTED_REPLY', message = `${method} ${url} answered ${status}` } = (
      isOurs ? JSON.parse(reply) : {}
    ) as Record<string, string>
    throw new MockError(status, error, message, response.headers['x-mock-hint'] as string | undefined)
  }

  return { address: base, token, tlsEnv, tls, send, close: () => agent.destroy() }
}
