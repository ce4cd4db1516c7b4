import type { Cluster } from '../cluster.ts'

/** Who a request is from. */
export interface Caller {
  accessor: string
}

/** `secret` is empty when the request has no token. Never throws: a bad token is a caller with no rights. */
export function identify(_cluster: Cluster, _secret: string): Caller {
  return { accessor: '' }
}
