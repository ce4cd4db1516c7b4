import type { ServerResponse } from 'node:http'
import type { Encoded } from './encode.ts'

/**
 * Holds replies until the end of the event loop's turn, and sends them together. Waking a client costs more than
 * answering a cached read, and a burst wakes it once.
 */
export class Outbox {
  #waiting: { response: ServerResponse; reply: Encoded }[] = []
  readonly #onError: (error: unknown) => void

  constructor(onError: (error: unknown) => void) {
    this.#onError = onError
  }

  add(response: ServerResponse, reply: Encoded): void {
    if (this.#waiting.push({ response, reply }) === 1) setImmediate(() => this.flush())
  }

  flush(): void {
    const waiting = this.#waiting
    this.#waiting = []
    for (const { response, reply } of waiting) {
      try {
        response.writeHead(reply.status, reply.headers).end(reply.body, 'latin1')
      } catch (error) {
        this.#onError(error)
        response.destroy()
      }
    }
  }
}
