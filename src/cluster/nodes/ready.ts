import { memoised } from '../../lang/collections.ts'
import type { Store } from '../../store/store.ts'

/** Tells by its ID whether a node sends its heartbeats. One that does not takes no orders, and reports nothing. */
export function readyNodes({ nodes }: Store): (nodeId: string) => boolean {
  return memoised((id: string) => nodes.get(id)?.status === 'ready')
}
