// The fields that Nomad reads from a body beside the route's own. The query and the headers win over them.
import {
  bool,
  counter,
  described,
  embedded,
  goNamed,
  int64,
  sizedInt,
  string,
  type StructOf,
} from '../lang/shape/shape.ts'

export interface Addressing {
  region?: string
  namespace?: string
  /** A token's secret. */
  token?: string
}

export const tokenField = described(string, "A token's secret. Counts when no header holds one")
const unlessInQuery = described(string, 'Counts when the query names none')

const sharedFields = {
  AuthToken: tokenField,
  Namespace: unlessInQuery,
  Region: unlessInQuery,
  ...embedded('InternalRpcInfo', { Forwarded: bool }),
}

export const writeRequestFields = embedded('WriteRequest', { ...sharedFields, IdempotencyToken: string })

/** For a read that has a body. Those of its own have no effect, but for `Prefix` in a fuzzy search. */
export const queryOptionFields = embedded('QueryOptions', {
  ...sharedFields,
  AllowStale: bool,
  Filter: string,
  MaxQueryTime: goNamed('time.Duration', int64),
  MinQueryIndex: counter,
  NextToken: string,
  PerPage: sizedInt(32, true),
  Prefix: string,
  Reverse: bool,
})

export function addressingOf(body: StructOf<typeof sharedFields>): Addressing {
  return { region: body.Region, namespace: body.Namespace, token: body.AuthToken }
}
