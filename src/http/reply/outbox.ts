import type { ServerResponse } from 'node:http'

/**
 * Holds replies until the end of the event loop's turn, and sends them together. Waking a client costs more than
 * answering a cached read, and a burst wakes it once.
 */
export class Outbox {
  #waiting: { response: ServerResponse; send: () => void }[] = []
  readonly #onError: (error: unknown) => void

  constructor(onError: (error: unknown) => void) {
    this.#onError = onError
  }

  add(response: ServerResponse, send: () => void): void {
    if (this.#waiting.push({ response, send }) === 1) setImmediate(() => this.flush())
  }

  flush(): void {
    const waiting = this.#waiting
    this.#waiting = []
    for (const { response, send } of waiting) {
      try {
        send()
      } catch (error) {
        this.#onError(error)
        response.destroy()
      }
    }
  }
}
