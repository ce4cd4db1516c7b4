import type { BadToken, Caller } from '../../domain/acl/caller.ts'
import type { Grants } from '../../domain/acl/grants.ts'
import type { Rules } from '../../domain/acl/rules.ts'
import { LIMITS } from '../../lang/limits.ts'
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
  /** By the names of the policies that they are merged from, since many tokens have the same ones. */
  readonly grants: Map<string, Grants>
  /** How many labelled rules those two hold, at most. */
  keptRules: number
  readonly asked: AskedRights
}

export function createAclState(store: Store, enabled: boolean, borrowed?: BorrowedToken): AclState {
  const state: AclState = {
    enabled,
    borrowed,
    callers: new Map(),
    parsedRules: new Map(),
    grants: new Map(),
    keptRules: 0,
    asked: new AskedRights(),
  }
  store.ledger.listen((notice) => dropStale(state, notice))
  // A caller may have been looked up in the middle of a reset, which was then rolled back.
  store.ledger.observe((notice) => notice === 'everything' && forgetAll(state))
  return state
}

/** Makes room for so many rules, by starting afresh if need be. */
export function noteKept(state: AclState, rules: number): void {
  if (state.keptRules + rules > LIMITS.keptAclRules) forgetAll(state)
  state.keptRules += rules
}

function forgetAll(state: AclState): void {
  for (const kept of [state.callers, state.parsedRules, state.grants]) kept.clear()
  state.keptRules = 0
}

function dropStale(state: AclState, notice: Notice): void {
  if (notice === 'everything') return forgetAll(state)
  const { callers, parsedRules, grants, asked } = state
  for (const { kind, id, deleted } of notice.changes) {
    if (kind === 'token' && deleted) asked.retire(id)
    if (kind === 'policy') {
      parsedRules.delete(id)
      grants.clear()
    }
    if (kind === 'policy' || kind === 'role' || kind === 'token') callers.clear()
  }
}
