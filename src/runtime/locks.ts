/** Makes work on the same key take turns, in order of arrival. Not re-entrant. */
export class Locks {
  readonly #last = new Map<string, Promise<void>>()

  /** All keys are queued for at once, so two holders can never wait for each other. */
  async holding<T>(keys: readonly string[], work: () => T | Promise<T>): Promise<T> {
    const ahead = keys.flatMap((key) => this.#last.get(key) ?? [])
    let release = (): void => {}
    const released = new Promise<void>((resolve) => (release = resolve))
    for (const key of keys) this.#last.set(key, released)
    try {
      if (ahead.length > 0) await Promise.all(ahead)
      return await work()
    } finally {
      release()
      for (const key of keys) if (this.#last.get(key) === released) this.#last.delete(key)
    }
  }
}
