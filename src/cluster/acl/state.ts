import type { BadToken } from '../../domain/acl/caller.ts'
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
  readonly asked: AskedRights
}

export function createAclState(store: Store, enabled: boolean, borrowed?: BorrowedToken): AclState {
  const asked = new AskedRights()
  store.ledger.listen((notice) => {
    if (notice === 'everything') return
    for (const { kind, id, deleted } of notice.changes) if (kind === 'token' && deleted) asked.retire(id)
  })
  return { enabled, borrowed, asked }
}
