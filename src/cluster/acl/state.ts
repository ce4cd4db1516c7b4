import type { BadToken, Caller } from '../../domain/acl/caller.ts'
import type { Rules } from '../../domain/acl/rules.ts'
import type { Notice } from '../../store/changes.ts'
import type { Store } from '../../store/store.ts'
import { AskedRights } from './asked-rights.ts'

/** A management token of another region that serves as one here too, for as long as it is one there. */
export interface BorrowedToken {
  secret: string
  problem(): BadToken | undefined
}

export interface AclState {
  readonly enabled: boolean
  readonly borrowed: BorrowedToken | undefined
  /** By the secret, which is empty for a request without one. Only secrets of stored tokens are kept. */
  readonly callers: Map<string, { caller: Caller; expiresAt: number }>
  /** By the policy's name. */
  readonly parsedRules: Map<string, Rules>
  readonly asked: AskedRights
}

export function createAclState(store: Store, enabled: boolean, borrowed?: BorrowedToken): AclState {
  const state: AclState = { enabled, borrowed, callers: new Map(), parsedRules: new Map(), asked: new AskedRights() }
  store.ledger.listen((notice) => dropStale(state, notice))
  return state
}

function dropStale({ callers, parsedRules, asked }: AclState, notice: Notice): void {
  if (notice === 'everything') {
    parsedRules.clear()
    callers.clear()
    return
  }
  for (const { kind, id, deleted } of notice.changes) {
    if (kind === 'token' && deleted) asked.retire(id)
    if (kind === 'policy') parsedRules.delete(id)
    if (kind === 'policy' || kind === 'role' || kind === 'token') callers.clear()
  }
}
