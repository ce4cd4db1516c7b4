// Applies a scenario's entries through the same functions that the routes call, so the same rules hold.
import { putNamespace } from '../../cluster/acl/namespaces.ts'
import { putPolicy } from '../../cluster/acl/policies.ts'
import { presetPolicy } from '../../cluster/acl/presets.ts'
import { putRole } from '../../cluster/acl/roles.ts'
import { createToken } from '../../cluster/acl/tokens.ts'
import type { Cluster } from '../../cluster/cluster.ts'
import { createVolumes } from '../../cluster/volumes/create.ts'
import { registerVolumes } from '../../cluster/volumes/register.ts'
import { createSnapshots } from '../../cluster/volumes/snapshots.ts'
import { claimVolume } from '../../cluster/workloads/claims/direct.ts'
import { putNode } from '../../cluster/workloads/nodes.ts'
import { putPlugin } from '../../cluster/workloads/plugins/managed.ts'
import { DEFAULT_NAMESPACE } from '../../domain/acl/records.ts'
import { Refusal } from '../../domain/refusal.ts'
import { Secrets } from '../../domain/secrets.ts'
import { volumeKey } from '../../domain/volume.ts'
import { ShapeError, type Path } from '../../lang/check.ts'
import { groupBy } from '../../lang/collections.ts'
import { unknownName } from '../../lang/suggest.ts'
import type { Scenario } from './load.ts'
import { volumeOfEntry } from './volume-entry.ts'

type TokenEntry = NonNullable<Scenario['tokens']>[number]

/** Runs one entry's work, and blames that entry for a refusal. */
export async function step(scenario: Scenario, path: Path, work: () => unknown): Promise<void> {
  try {
    await work()
  } catch (error) {
    if (error instanceof ShapeError) throw scenario.mistake([...path, ...error.path], error.problem)
    if (!(error instanceof Refusal)) throw error
    const text = error.message
      .replace(/\d+ errors? occurred:\s+\* /g, '')
      .replace(/\s+\* /g, '; ')
      .replace(/\s+/g, ' ')
      .trim()
    throw scenario.mistake(path, error.hint.includes(text) ? error.hint : `${text} (${error.hint})`)
  }
}

export async function each<Entry>(
  scenario: Scenario,
  key: string,
  entries: readonly Entry[] = [],
  work: (entry: Entry) => unknown,
): Promise<void> {
  for (const [at, entry] of entries.entries()) await step(scenario, [key, at], () => work(entry))
}

export async function addAccessRules(cluster: Cluster, scenario: Scenario): Promise<void> {
  await each(scenario, 'namespaces', scenario.namespaces, (namespace) => putNamespace(cluster, namespace))
  await each(scenario, 'policies', scenario.policies, ({ name, description = '', rules = '', file }) => {
    try {
      putPolicy(cluster, { name, description, rules, workload: null })
    } catch (error) {
      throw file && error instanceof Refusal ? error.prefixed(`${file}: `) : error
    }
  })
  await each(scenario, 'roles', scenario.roles, ({ name, description = '', policies }) => {
    expectPolicies(cluster, policies)
    putRole(cluster, { id: '', name, description, policies })
  })
}

export function addTokens(
  cluster: Cluster,
  scenario: Scenario,
  isWanted: (token: TokenEntry) => boolean,
): Promise<void> {
  return each(scenario, 'tokens', scenario.tokens, (token) => isWanted(token) && addToken(cluster, token))
}

function addToken(cluster: Cluster, entry: TokenEntry): void {
  const { preset, namespace = DEFAULT_NAMESPACE, policies = [], roles = [], ttl = 0, ...rest } = entry
  // Nomad takes a token whose policy does not exist, but in a scenario that is a slip.
  expectPolicies(cluster, policies)
  roles.forEach((name, at) =>
    expect(
      'role',
      name,
      ['roles', at],
      cluster.store.roles.list().map((role) => role.name),
    ),
  )
  if (entry.namespace && !preset) throw new ShapeError(['namespace'], 'goes with "preset" only')
  const all = [...policies, ...(preset ? [presetPolicy(cluster, preset, namespace).name] : [])]
  createToken(cluster, {
    ...rest,
    policies: all.length > 0 ? all : null,
    roles: roles.map((name) => ({ name })),
    expirationTtl: ttl,
  })
}

export async function addNodesAndPlugins(cluster: Cluster, scenario: Scenario): Promise<void> {
  const nodes = Array.isArray(scenario.nodes) ? scenario.nodes : []
  await each(scenario, 'nodes', nodes, ({ name, ...spec }) => putNode(cluster, name, spec))
  await each(scenario, 'plugins', scenario.plugins, ({ id, ...spec }) => putPlugin(cluster, id, spec))
}

/** A snapshot is taken right after its volume is made, so that a later volume can restore it. */
export async function addStorage(cluster: Cluster, scenario: Scenario): Promise<void> {
  const { store } = cluster
  const plugins = store.plugins.list().map(({ id }) => id)
  const namespaces = store.namespaces.list().map(({ name }) => name)
  const volumes = (scenario.volumes ?? []).map((entry) => ({ entry, volume: volumeOfEntry(entry) }))
  const ids = groupBy(volumes, ({ volume }) => volume.namespace)
  const expectVolume = ({
    namespace = DEFAULT_NAMESPACE,
    volume: id,
  }: {
    namespace?: string
    volume: string
  }): void => {
    expect('namespace', namespace, ['namespace'], namespaces)
    expect('volume', id, ['volume'], ids.get(namespace)?.map(({ volume }) => volume.id) ?? [])
  }
  await each(scenario, 'snapshots', scenario.snapshots, expectVolume)
  await each(scenario, 'claims', scenario.claims, expectVolume)

  const snapshots = groupBy(
    [...(scenario.snapshots ?? []).entries()],
    ([, { namespace = DEFAULT_NAMESPACE, volume }]) => volumeKey({ namespace, id: volume }),
  )
  for (const [position, { entry, volume }] of volumes.entries()) {
    await step(scenario, ['volumes', position], () => {
      if (!volume.id) throw new ShapeError([], 'missing key "id"')
      expect('namespace', volume.namespace, ['namespace'], namespaces)
      expect('plugin', volume.pluginId, ['plugin'], plugins)
      return (entry.register ?? Boolean(entry.externalId))
        ? registerVolumes(cluster, [volume])
        : createVolumes(cluster, [volume])
    })
    for (const [at, { name, parameters = {}, secrets = {} }] of snapshots.get(volumeKey(volume)) ?? []) {
      const request = {
        namespace: volume.namespace,
        volumeId: volume.id,
        name,
        pluginId: '',
        parameters,
        secrets: new Secrets(secrets),
      }
      await step(scenario, ['snapshots', at], () => createSnapshots(cluster, [request]))
    }
  }
  await each(scenario, 'claims', scenario.claims, (claim) => claimVolume(cluster, claim))
}

function expectPolicies({ store }: Cluster, names: readonly string[]): void {
  const known = store.policies.list().map(({ name }) => name)
  names.forEach((name, at) => expect('policy', name, ['policies', at], known))
}

function expect(what: string, name: string, path: Path, known: readonly string[]): void {
  if (!known.includes(name)) throw new ShapeError(path, unknownName(what, name, known))
}
