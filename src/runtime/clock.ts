// setTimeout fires at once when given more than this.
const LONGEST_TIMEOUT = 2 ** 31 - 1

interface Alarm {
  at: number
  ring: () => void
}

/** For what real programs check: a certificate's dates, and a call's deadline. */
export function realTime(): number {
  return Date.now()
}

/** The emulated time, in milliseconds since 1970. It runs with the real one until it is frozen or moved. */
export class Clock {
  #offset = 0
  #startingOffset = 0
  #frozenAt: number | undefined
  #timer: NodeJS.Timeout | undefined
  readonly #alarms = new Set<Alarm>()

  now(): number {
    return this.#frozenAt ?? Date.now() + this.#offset
  }

  get frozen(): boolean {
    return this.#frozenAt !== undefined
  }

  get isReal(): boolean {
    return this.#offset === 0 && !this.frozen
  }

  /** Whether it has been neither moved nor frozen since its reset. */
  get isUntouched(): boolean {
    return this.#offset === this.#startingOffset && !this.frozen
  }

  /** Rings the alarms that the new time has passed. */
  set(time: number, frozen = this.frozen): void {
    this.#turnTo(time - Date.now(), frozen ? time : undefined)
  }

  /** Lets it run from this time, or from the real one. */
  reset(time?: number): void {
    this.#startingOffset = time === undefined ? 0 : time - Date.now()
    this.#turnTo(this.#startingOffset, undefined)
  }

  /** Gives a function that puts the clock back to how it runs now. */
  save(): () => void {
    const [offset, frozenAt] = [this.#offset, this.#frozenAt]
    return () => this.#turnTo(offset, frozenAt)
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

  #turnTo(offset: number, frozenAt: number | undefined): void {
    this.#offset = offset
    this.#frozenAt = frozenAt
    this.#ringDue()
  }

  #ringDue(): void {
    const due = [...this.#alarms].filter(({ at }) => at <= this.now()).sort((a, b) => a.at - b.at)
    for (const alarm of due) if (this.#alarms.delete(alarm)) alarm.ring()
    this.#wind()
  }

  #wind(): void {
    clearTimeout(this.#timer)
    let next = Infinity
    for (const { at } of this.#alarms) next = Math.min(next, at)
    const delay = next - this.now()
    if (next === Infinity || (this.frozen && delay > 0)) return
    this.#timer = setTimeout(() => this.#ringDue(), Math.min(delay, LONGEST_TIMEOUT)).unref()
  }
}
