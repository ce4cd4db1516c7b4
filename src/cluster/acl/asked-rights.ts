import { LABEL } from '../../domain/acl/parse-rules.ts'
import type { Right } from '../../domain/acl/rights.ts'
import { LIMITS } from '../../lang/limits.ts'

/** A right, or a route such as `PUT /v1/system/gc` that only a management token may call. */
export type Asked = Right | string

/**
 * What each token has asked for, granted or not. A repeat takes no room, so unlike the journal this still knows
 * the first request after millions of others.
 */
export class AskedRights {
  readonly #byAccessor = new Map<string, Map<string, Asked>>()
  #latest: { accessor: string; asked: Asked } | undefined
  #size = 0
  #overflowed = false

  /** Whether anything was left out for lack of room. */
  get overflowed(): boolean {
    return this.#overflowed
  }

  add(accessor: string, asked: Asked): void {
    // A client mostly repeats itself, and this spares it the making of a key.
    if (this.#latest?.asked === asked && this.#latest.accessor === accessor) return
    this.#latest = { accessor, asked }
    const key = keyOf(asked)
    const own = this.#byAccessor.get(accessor)
    if (own?.has(key)) return
    // No policy can name such a namespace, and none can exist.
    if (typeof asked !== 'string' && 'label' in asked && !LABEL.test(asked.label)) return
    if (this.#size === LIMITS.askedRights) {
      this.#overflowed = true
      return
    }
    this.#byAccessor.set(accessor, (own ?? new Map<string, Asked>()).set(key, asked))
    this.#size += 1
  }

  /** Without an accessor, what anyone asked for. */
  by(accessor?: string): Asked[] {
    const chosen = [...this.#byAccessor].filter(([asker]) => accessor === undefined || asker === accessor)
    return [...new Map(chosen.flatMap(([, asked]) => [...asked])).values()]
  }

  clear(): void {
    this.#byAccessor.clear()
    this.#latest = undefined
    this.#size = 0
    this.#overflowed = false
  }
}

function keyOf(asked: Asked): string {
  if (typeof asked === 'string') return asked
  return 'level' in asked
    ? `${asked.block} ${asked.level}`
    : `${asked.block} ${asked.anyOf.join()} ${asked.anywhere ? '' : asked.label}`
}
