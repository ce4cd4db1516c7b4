import type { Change } from '../../store/changes.ts'
import type { OpenRequest } from '../decorators.ts'
import type { Watch } from '../route.ts'
import { kindsOf } from '../watch.ts'

/** `over` means that the read is to answer now, whatever its index: time is up, or the world was replaced or closed. */
export type WakeReason = 'changed' | 'over' | 'hung up'

/** One request's waiting. It may be woken many times, but has one deadline. */
export class BlockingQuery {
  readonly #timer: NodeJS.Timeout
  readonly #unwatch: () => void
  readonly #leaveLockstep: (() => void) | undefined
  #sleeper: { foundNothing: boolean; wake(reason: WakeReason): void } | undefined
  #ending: WakeReason | undefined

  constructor(watch: Watch, call: OpenRequest, waitMs: number) {
    const { world, response } = call
    const kinds = kindsOf(watch, call)
    const concerns = (change: Change): boolean => {
      if (!this.#sleeper || !kinds.includes(change.kind)) return false
      return watch.concerns?.(call, change, this.#sleeper.foundNothing) ?? true
    }
    // The store is not to be read in the middle of an exclusive operation, nor between the moves of a lockstep.
    const timeOut = (): void =>
      void ((world.operations.exclusiveWork ?? world.lockstep?.moving)?.then(timeOut) ?? this.#end('over'))

    this.#timer = setTimeout(timeOut, waitMs)
    this.#unwatch = world.watchers.add((notice) => {
      if (typeof notice === 'string') this.#end('over')
      else if (notice.changes.some(concerns)) this.#wake('changed')
    })
    this.#leaveLockstep = call.tracked && world.lockstep?.addWatcher(call.tracked)
    if (response.destroyed) this.#end('hung up')
    else response.once('close', () => this.#end('hung up'))
  }

  sleep(foundNothing: boolean): Promise<WakeReason> {
    if (this.#ending) return Promise.resolve(this.#ending)
    return new Promise((resolve) => (this.#sleeper = { foundNothing, wake: resolve }))
  }

  release(): void {
    clearTimeout(this.#timer)
    this.#unwatch()
    this.#leaveLockstep?.()
  }

  #wake(reason: WakeReason): void {
    this.#sleeper?.wake(reason)
    this.#sleeper = undefined
  }

  #end(reason: WakeReason): void {
    this.#ending ??= reason
    this.#wake(reason)
  }
}
