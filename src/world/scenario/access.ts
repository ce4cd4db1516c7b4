// A scenario's namespaces, policies, roles and tokens.
import { putNamespace } from '../../cluster/acl/namespaces.ts'
import { putPolicy } from '../../cluster/acl/policies.ts'
import { presetPolicy } from '../../cluster/acl/presets.ts'
import { putRole } from '../../cluster/acl/roles.ts'
import { createToken } from '../../cluster/acl/tokens.ts'
import type { Cluster } from '../../cluster/cluster.ts'
import { requireNode } from '../../cluster/nodes/nodes.ts'
import { DEFAULT_NAMESPACE } from '../../domain/acl/records.ts'
import { Refusal } from '../../domain/refusal.ts'
import { ShapeError } from '../../lang/shape/check.ts'
import type { Blueprint } from '../world.ts'
import type { Scenario } from './load.ts'
import { each, expectKnown } from './steps.ts'

type TokenEntry = NonNullable<Scenario['tokens']>[number]

export async function addAccessRules(cluster: Cluster, scenario: Scenario): Promise<void> {
  await each(cluster, scenario, 'namespaces', scenario.namespaces, (namespace) => putNamespace(cluster, namespace))
  await each(cluster, scenario, 'policies', scenario.policies, ({ name, description = '', rules = '', file }) => {
    try {
      putPolicy(cluster, { name, description, rules, workload: null })
    } catch (error) {
      throw file && error instanceof Refusal ? error.prefixed(`${file}: `) : error
    }
  })
  await each(cluster, scenario, 'roles', scenario.roles, ({ name, description = '', policies }) => {
    expectPolicies(cluster, policies)
    putRole(cluster, { id: '', name, description, policies })
  })
}

export async function addTokens(
  cluster: Cluster,
  { scenario, rootToken }: Blueprint,
  isWanted: (token: TokenEntry) => boolean,
): Promise<void> {
  const isRoot = ({ type, secret }: TokenEntry): boolean =>
    type === 'management' && secret.toLowerCase() === rootToken?.toLowerCase()
  if (!scenario) return
  await each(cluster, scenario, 'tokens', scenario.tokens, (token) => {
    if (isWanted(token) && !isRoot(token)) addToken(cluster, token)
  })
}

function addToken(cluster: Cluster, entry: TokenEntry): void {
  const { store } = cluster
  const { preset, namespace = DEFAULT_NAMESPACE, policies = [], roles = [], ttl = 0, ...rest } = entry
  // Nomad takes a token whose policy does not exist, but in a scenario that is a typo.
  expectPolicies(cluster, policies)
  if (!roles.every((name) => store.roles.named(name))) expectAll('role', 'roles', roles, store.roles.list())
  if (entry.namespace && !preset) throw new ShapeError(['namespace'], 'goes with "preset" only')
  const all = [...policies, ...(preset ? [presetPolicy(cluster, preset, namespace).name] : [])]
  createToken(cluster, {
    ...rest,
    node: entry.node && requireNode(store, entry.node).name,
    policies: all.length > 0 ? all : null,
    roles: roles.map((name) => ({ name })),
    expirationTtl: ttl,
  })
}

/** All the policies are read only to word a mistake. */
function expectPolicies({ store }: Cluster, names: readonly string[]): void {
  if (!names.every((name) => store.policies.get(name))) expectAll('policy', 'policies', names, store.policies.list())
}

function expectAll(what: string, key: string, names: readonly string[], known: readonly { name: string }[]): void {
  const knownNames = new Set(known.map(({ name }) => name))
  names.forEach((name, at) => expectKnown(what, name, [key, at], knownNames))
}
