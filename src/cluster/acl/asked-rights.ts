import { LABEL, NODE_POOL_LABEL } from '../../domain/acl/parse-rules.ts'
import type { Right } from '../../domain/acl/rights.ts'
import { LONGEST_PATH } from '../../domain/variables/variable.ts'

/** Deleted tokens whose own least-privilege policy can still be asked for. */
export const MOST_RETIRED = 1_000

/** Distinct pairs of a token and a right. Further ones are left out of least-privilege policies. */
export const MOST_PAIRS = 50_000

/** A right, or a route such as `PUT /v1/system/gc` that only a management token may call. */
export type Asked = Right | string

/**
 * What each token has asked for, granted or not. A repeat takes no room, so unlike the journal this still knows
 * the first request after millions of others.
 */
export class AskedRights {
  /** By `keyOf`. The sets of the tokens share these values. */
  readonly #byAnyone = new Map<string, Asked>()
  readonly #byAccessor = new Map<string, Set<Asked>>()
  /** The accessors of deleted tokens, oldest first. */
  readonly #retired = new Set<string>()
  #latest: { accessor: string; asked: Asked } | undefined
  #pairs = 0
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
    // A copy, since a name that is a slice of the URL would keep all of it alive.
    const shared = this.#byAnyone.get(key) ?? structuredClone(asked)
    const own = this.#byAccessor.get(accessor) ?? new Set()
    if (own.has(shared)) return
    if (typeof asked !== 'string' && !isNameable(asked)) return
    if (Math.max(this.#pairs, this.#byAnyone.size) === MOST_PAIRS) {
      this.#overflowed = true
      return
    }
    this.#byAnyone.set(key, shared)
    this.#byAccessor.set(accessor, own.add(shared))
    this.#pairs += 1
  }

  /** Without an accessor, what anyone asked for. */
  by(accessor?: string): Asked[] {
    return [...(accessor === undefined ? this.#byAnyone.values() : (this.#byAccessor.get(accessor) ?? []))]
  }

  /** For a deleted token. Its own record stays a while, since a program may delete its token as its last act. */
  retire(accessor: string): void {
    if (this.#byAccessor.has(accessor)) this.#retired.add(accessor)
    if (this.#retired.size <= MOST_RETIRED) return
    const [oldest = accessor] = this.#retired
    this.#pairs -= this.by(oldest).length
    this.#byAccessor.delete(oldest)
    this.#retired.delete(oldest)
  }

  clear(): void {
    this.#byAnyone.clear()
    this.#byAccessor.clear()
    this.#retired.clear()
    this.#latest = undefined
    this.#pairs = 0
    this.#overflowed = false
  }
}

/** False for a name that nothing can have, and that no policy needs to hold. A list's path ends in an added `*`. */
function isNameable(right: Right): boolean {
  if ('level' in right) return true
  if (right.block === 'variables') return LABEL.test(right.namespace) && right.path.length <= LONGEST_PATH + 1
  return (right.block === 'node_pool' ? NODE_POOL_LABEL : LABEL).test(right.label)
}

function keyOf(asked: Asked): string {
  if (typeof asked === 'string') return asked
  if (asked.block === 'variables') return JSON.stringify(asked)
  return 'level' in asked
    ? `${asked.block} ${asked.level}`
    : `${asked.block} ${asked.anyOf.join()} ${asked.anywhere ? '' : asked.label}`
}
