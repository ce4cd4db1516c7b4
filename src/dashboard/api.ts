// The page's requests to the controls.
import { fromAscii } from '../lang/ascii.ts'

/** Whom the page speaks to, and as whom. */
export interface Session {
  region: string
  token: string
}

export interface Options {
  query?: Record<string, string>
  body?: unknown
  signal?: AbortSignal
}

/** A request that was refused, or with the status 0, one that got no reply. */
export class Failure extends Error {
  readonly status: number

  constructor(status: number, message: string) {
    super(message)
    this.status = status
  }
}

/** `path` is what follows `/_mock/`. Rejects with a `Failure`. */
export async function ask<Reply>(
  session: Session,
  method: string,
  path: string,
  options: Options = {},
): Promise<Reply> {
  const url = `/_mock/${path}?${new URLSearchParams({ region: session.region, ...options.query })}`
  const headers = { 'X-Nomad-Token': encodeURIComponent(session.token) }
  try {
    const response = await fetch(url, { method, headers, body: JSON.stringify(options.body), signal: options.signal })
    if (response.ok) return (await response.json()) as Reply
    throw new Failure(response.status, fromAscii(response.headers.get('X-Mock-Hint') ?? (await response.text())))
  } catch (error) {
    throw error instanceof Failure ? error : new Failure(0, 'The emulator does not answer.')
  }
}
