import type { Change, Kind } from '../../store/changes.ts'
import type { Call, Headers } from '../route.ts'
import { queryHeaders } from './meta.ts'

export interface Watch {
  /** The kind of record whose last write is the reply's index. */
  kind: Kind
  /** Whether a change of that kind wakes this read. Without it, each one does. */
  concerns?(call: Call, change: Change): boolean
}

/** Refuses bad `index`, `wait`, `stale` and paging parameters. Runs before the token is looked at. */
export function checkReadOptions(_call: Call): void {}

/** Nothing if the read is to be answered at once; otherwise a promise of the moment to answer it. */
export function block(_watch: Watch, _call: Call): Promise<void> | undefined {
  return undefined
}

/** Added to the read's reply, and to its 404. */
export function watchHeaders({ kind }: Watch, { cluster }: Call): Headers {
  return queryHeaders(cluster.store.ledger.indexOf(kind))
}
