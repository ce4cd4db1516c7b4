import type { Store } from '../../store/store.ts'

export interface AclState {
  readonly enabled: boolean
}

export function createAclState(_store: Store, enabled: boolean): AclState {
  return { enabled }
}
