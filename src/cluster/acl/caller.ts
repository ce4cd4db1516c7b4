import { NOBODY, type Caller } from '../../domain/acl/caller.ts'
import { mergeRules, type Grants } from '../../domain/acl/grants.ts'
import { parseRules } from '../../domain/acl/parse-rules.ts'
import { ANONYMOUS_POLICY, type Policy, type Token } from '../../domain/acl/records.ts'
import type { Rules } from '../../domain/acl/rules.ts'
import { expiresAt } from '../../domain/acl/token.ts'
import { roughSize } from '../../lang/json/size.ts'
import { isUuid } from '../../runtime/ids.ts'
import type { Cluster } from '../cluster.ts'

export type { Caller }

const BYTES_PER_RULE = 64
const ANYONE: Caller = { ...NOBODY, unrestricted: true }

/** `secret` is empty when the request has no token. Never throws: a bad token is a caller with no rights. */
export function identify(cluster: Cluster, secret: string): Caller {
  const { acl, store, clock } = cluster
  if (!acl.enabled) return ANYONE

  const key = secret.toLowerCase()
  const caller = store.ledger.memo.get(acl, `caller ${key}`, () => callerWith(cluster, key), sizeOfCaller)
  if (caller.problem) return caller
  const problemAtHome = acl.borrowed?.secret === key ? acl.borrowed.problem() : undefined
  const problem = caller.token && clock.now() > expiresAt(caller.token) ? 'expired' : problemAtHome
  return problem ? { ...NOBODY, accessor: caller.accessor, problem } : caller
}

/** The rules of a stored policy, which are known to be valid. */
export function rulesOf({ acl, store }: Cluster, { name, modifyIndex, rules }: Policy): Rules {
  return store.ledger.memo.get(
    acl,
    `rules ${modifyIndex} ${name}`,
    () => parseRules(rules),
    () => rules.length,
  )
}

function callerWith(cluster: Cluster, secret: string): Caller {
  const token = cluster.store.tokens.withSecret(secret)
  if (token) return holderOf(cluster, token)
  if (secret === '') return withPolicies(cluster, [ANONYMOUS_POLICY])
  return { ...NOBODY, problem: isUuid(secret) ? 'unknown' : 'malformed' }
}

/** Its grants are shared, and count where they are cached. */
function sizeOfCaller({ token, policies }: Caller): number {
  return roughSize([token, policies])
}

function holderOf(cluster: Cluster, token: Token): Caller {
  const throughRoles = cluster.store.roles.among(token.roleIds).flatMap((role) => role.policies)
  const names = new Set([...(token.policies ?? []), ...throughRoles])
  const { accessor, type } = token
  return { ...withPolicies(cluster, [...names]), accessor, token, unrestricted: type === 'management' }
}

function withPolicies(cluster: Cluster, names: string[]): Caller {
  const { acl, store } = cluster
  const stored = new Set(names.filter((name) => store.policies.has(name)))
  // Many tokens have the same policies.
  const key = `grants ${JSON.stringify([...stored].sort())}`
  const sizeOf = ({ namespaces, hostVolumes }: Grants): number => BYTES_PER_RULE * (namespaces.size + hostVolumes.size)
  const grants = store.ledger.memo.get(acl, key, () => grantsOf(cluster, [...stored]), sizeOf)
  return { ...NOBODY, policies: names, missingPolicies: names.filter((name) => !stored.has(name)), grants }
}

function grantsOf(cluster: Cluster, names: string[]): Grants {
  const policies = names.flatMap((name) => cluster.store.policies.get(name) ?? [])
  return mergeRules(policies.map((policy) => rulesOf(cluster, policy)))
}
