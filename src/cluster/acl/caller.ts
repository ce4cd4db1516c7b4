import { NOBODY, type Caller } from '../../domain/acl/caller.ts'
import { mergeRules, type Grants } from '../../domain/acl/grants.ts'
import { parseRules } from '../../domain/acl/parse-rules.ts'
import { ANONYMOUS_POLICY, type Policy, type Token } from '../../domain/acl/records.ts'
import type { Rules } from '../../domain/acl/rules.ts'
import { expiresAt } from '../../domain/acl/token.ts'
import { isUuid } from '../../runtime/ids.ts'
import type { Cluster } from '../cluster.ts'
import { noteKept } from './state.ts'

export type { Caller }

const ANYONE: Caller = { ...NOBODY, unrestricted: true }

/** `secret` is empty when the request has no token. Never throws: a bad token is a caller with no rights. */
export function identify(cluster: Cluster, secret: string): Caller {
  const { acl, store, clock } = cluster
  if (!acl.enabled) return ANYONE

  const key = secret.toLowerCase()
  let known = acl.callers.get(key)
  if (!known) {
    const token = store.tokens.withSecret(key)
    if (!token && key !== '') return { ...NOBODY, problem: isUuid(key) ? 'unknown' : 'malformed' }
    known = {
      caller: token ? holderOf(cluster, token) : anonymous(cluster),
      expiresAt: token ? expiresAt(token) : Infinity,
    }
    acl.callers.set(key, known)
  }
  const { caller } = known
  const problemAtHome = acl.borrowed?.secret === key ? acl.borrowed.problem() : undefined
  const problem = clock.now() > known.expiresAt ? 'expired' : problemAtHome
  return problem ? { ...NOBODY, accessor: caller.accessor, problem } : caller
}

/** The rules of a stored policy, which are known to be valid. */
export function rulesOf({ acl }: Cluster, policy: Policy): Rules {
  const known = acl.parsedRules.get(policy.name)
  if (known) return known
  const rules = parseRules(policy.rules)
  noteKept(acl, (rules.Namespaces?.length ?? 0) + (rules.HostVolumes?.length ?? 0) + (rules.NodePools?.length ?? 0))
  acl.parsedRules.set(policy.name, rules)
  return rules
}

function anonymous(cluster: Cluster): Caller {
  return withPolicies(cluster, [ANONYMOUS_POLICY])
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
  const key = JSON.stringify([...stored].sort())
  const grants = acl.grants.get(key) ?? grantsOf(cluster, [...stored])
  acl.grants.set(key, grants)
  return { ...NOBODY, policies: names, missingPolicies: names.filter((name) => !stored.has(name)), grants }
}

function grantsOf(cluster: Cluster, names: string[]): Grants {
  const { acl, store } = cluster
  const rules = names.flatMap((name) => store.policies.get(name) ?? []).map((policy) => rulesOf(cluster, policy))
  const grants = mergeRules(rules)
  noteKept(acl, grants.namespaces.size + grants.hostVolumes.size)
  return grants
}
