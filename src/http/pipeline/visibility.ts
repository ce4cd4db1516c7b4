import { memoised } from '../../lang/collections.ts'
import type { Call } from '../route.ts'
import { lacking } from './authorise.ts'
import type { Need } from './needs.ts'

/** For a reply that spans namespaces: a test of whether the caller has, in one of them, what `need` states. */
export function namespacesWith(need: Need, call: Call): (namespace: string) => boolean {
  return memoised((namespace) => !lacking(need, { ...call, namespace }))
}
