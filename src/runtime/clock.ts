// setTimeout fires at once when given more than this.
const LONGEST_TIMEOUT = 2 ** 31 - 1

interface Alarm {
  at: number
  ring: () => void | Promise<void>
}

/** The emulated time, in milliseconds since 1970. It runs with the real one until it is frozen or moved. */
export class Clock {
  #offset = 0
  #frozenAt: number | undefined
  #timer: NodeJS.Timeout | undefined
  readonly #alarms = new Set<Alarm>()
  readonly #onError: (error: unknown) => void

  /** `onError` hears of an alarm that fails with nobody waiting for it. */
  constructor(onError: (error: unknown) => void) {
    this.#onError = onError
  }

  now(): number {
    return this.#frozenAt ?? Date.now() + this.#offset
  }

  get frozen(): boolean {
    return this.#frozenAt !== undefined
  }

  get isReal(): boolean {
    return this.#offset === 0 && !this.frozen
  }

  /** Resolves when every alarm that the new time has passed has done its work. */
  async set(time: number, frozen = this.frozen): Promise<void> {
    this.#offset = time - Date.now()
    this.#frozenAt = frozen ? time : undefined
    await this.#ringDue()
  }

  /** Back to the real time, with no alarms. */
  reset(): void {
    this.#offset = 0
    this.#frozenAt = undefined
    this.cancelAlarms()
  }

  /** Calls `ring` once the clock reaches `at`. Returns a function that cancels it. */
  alarm(at: number, ring: Alarm['ring']): () => void {
    const alarm = { at, ring }
    this.#alarms.add(alarm)
    this.#wind()
    return () => {
      if (this.#alarms.delete(alarm) && this.#alarms.size === 0) clearTimeout(this.#timer)
    }
  }

  cancelAlarms(): void {
    this.#alarms.clear()
    clearTimeout(this.#timer)
  }

  async #ringDue(): Promise<void> {
    const due = [...this.#alarms].filter(({ at }) => at <= this.now()).sort((a, b) => a.at - b.at)
    try {
      for (const alarm of due) if (this.#alarms.delete(alarm)) await alarm.ring()
    } finally {
      this.#wind()
    }
  }

  #wind(): void {
    clearTimeout(this.#timer)
    let next = Infinity
    for (const { at } of this.#alarms) next = Math.min(next, at)
    const delay = next - this.now()
    if (next === Infinity || (this.frozen && delay > 0)) return
    this.#timer = setTimeout(() => void this.#ringDue().catch(this.#onError), Math.min(delay, LONGEST_TIMEOUT)).unref()
  }
}
