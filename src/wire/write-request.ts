// The fields that Nomad reads from the body of a write, beside the route's own.
import { bool, described, embedded, string } from '../lang/shape.ts'

export const writeRequestFields = embedded('WriteRequest', {
  AuthToken: described(string, 'Ignored: the token goes in a header'),
  IdempotencyToken: string,
  Namespace: described(string, 'Counts when the query names none'),
  Region: string,
  ...embedded('InternalRpcInfo', { Forwarded: bool }),
})
