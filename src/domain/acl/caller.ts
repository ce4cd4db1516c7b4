import { mergeRules, type Grants } from './grants.ts'
import type { Token } from './records.ts'
import { isGranted, type Right } from './rights.ts'

export type BadToken = 'unknown' | 'malformed' | 'expired'

/** Who a request is from. */
export interface Caller {
  /** Empty without a known token. */
  accessor: string
  token?: Token
  /** Why the token that was passed is no good. */
  problem?: BadToken
  /** A management token, or anyone while ACLs are off. */
  unrestricted: boolean
  /** By name, those of its roles included, whether they exist or not. */
  policies: readonly string[]
  missingPolicies: readonly string[]
  grants: Grants
}

export const NOBODY: Caller = {
  accessor: '',
  unrestricted: false,
  policies: [],
  missingPolicies: [],
  grants: mergeRules([]),
}

/** What a request asks of its caller: a right, a management token, any token that is good, or to act for a node. */
export type Demand = Right | 'management' | 'good token' | { node: string }

export function meets(caller: Caller, demand: Demand): boolean {
  if (demand === 'good token') return caller.problem === undefined
  if (demand === 'management') return caller.unrestricted
  if ('node' in demand) return (caller.token?.node ?? demand.node) === demand.node
  if (isBeyondOwnNode(caller, demand)) return false
  return caller.unrestricted || isGranted(caller.grants, demand)
}

/** A job can start and stop tasks on any node, so a token that is bound to one node may change no job. */
export function isBeyondOwnNode({ token }: Caller, right: Right): boolean {
  return Boolean(token?.node) && 'anyOf' in right && right.anyOf.includes('submit-job')
}

/** For lists that show only some records: whether the caller has any of these capabilities in the namespace. */
export function may(caller: Caller, namespace: string, ...anyOf: string[]): boolean {
  return meets(caller, { block: 'namespace', label: namespace, anyOf })
}
