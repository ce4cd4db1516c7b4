// Gives a dry run the namespaces, pools and nodes that its files need.
import { putNamespace } from '../../cluster/acl/namespaces.ts'
import { findNode, putNode } from '../../cluster/nodes/nodes.ts'
import { putNodePool } from '../../cluster/nodes/pools.ts'
import { MKDIR, type HostPlugin } from '../../domain/nodes/node.ts'
import { impliedPool } from '../../domain/nodes/pool.ts'
import { groupBy } from '../../lang/collections.ts'
import { InputError } from '../../lang/input-error.ts'
import { inferNodes, type InferenceOptions } from '../nodes/infer.ts'
import { chosenValues, nameFor, specOf } from '../nodes/node-set.ts'
import { intendedName } from '../typos.ts'
import { attempt, type DryRun } from './context.ts'

export async function addNamespacesAndPools(run: DryRun): Promise<void> {
  const { repository, verdict } = run
  const { jobs, volumes, hostVolumes } = run.files
  const { store } = run.world.cluster
  const used = new Set([
    ...jobs.map(({ job }) => job.Namespace),
    ...[...volumes.values(), ...hostVolumes].map(({ entry }) => entry.namespace),
  ])
  const specs = groupBy(repository.namespaces, ({ name }) => name)
  for (const name of used) {
    // Of several specs for one namespace, it is not known which holds where.
    const [spec, second] = specs.get(name) ?? []
    if (!spec && (store.namespaces.has(name) || run.isClusterGiven)) continue
    const refusal = await attempt(run, (cluster) => putNamespace(cluster, spec && !second ? spec : { name }))
    if (!spec && !refusal) verdict.assume('The namespaces exist', name)
  }
  const inferred = run.areNodesGiven ? [] : jobs.map(({ job }) => job.NodePool)
  for (const name of new Set([...repository.pools, ...inferred])) {
    if (store.nodePools.get(name)) continue
    const refusal = await attempt(run, (cluster) => putNodePool(cluster, impliedPool(name)))
    if (!refusal && !repository.pools.includes(name)) verdict.assume('The node pools exist', name)
  }
}

export async function addInferredNodes(run: DryRun): Promise<void> {
  const options: InferenceOptions = {
    runsEverywhere: (plugin) => run.givenPlugins.includes(plugin) || !!run.unusableJobOf(plugin),
    mayBeStatic: (namespace, name) => run.missingVolumes.mayBeStatic(namespace, name),
  }
  run.inference = inferNodes(run.files, options, run.verdict)
  const { nodes, drivers } = run.inference
  const specs = nodes.map((node) => ({ node, ...specOf(node, drivers) }))
  const hostPlugins = assumedHostPlugins(run)
  const taken = new Set(specs.map(({ name }) => name))
  const isFree = (name: string): boolean => !taken.has(name) && !findNode(run.world.cluster.store, name)
  for (const { node, name: required, ...spec } of specs) {
    const name = required ?? nameFor(node, isFree)
    const refusal = await attempt(run, (cluster) =>
      run.nodeIds.set(node, putNode(cluster, name, { ...spec, hostPlugins }).id),
    )
    if (refusal) throw new InputError(`cannot infer the nodes: ${refusal.message}. List them in a --scenario`)
    const traits = [...chosenValues(node)].map(([target, value]) =>
      value === undefined ? `no ${target}` : `${target} = ${value}`,
    )
    const where = spec.datacenter ? [] : ['${node.datacenter} = dc1']
    run.verdict.assume(`A node with room for its jobs has ${[...where, ...traits].join(', ')}`)
  }
}

/** A host volume's plugin is a program on the nodes, which no file declares. */
function assumedHostPlugins({ files, verdict }: DryRun): Record<string, HostPlugin> {
  const named = new Set(files.hostVolumes.flatMap(({ entry }) => entry.plugin || []))
  const assumed = [...named].filter((id) => id !== MKDIR && !intendedName(id, [MKDIR]))
  for (const id of assumed) verdict.assume('The nodes have the host volume plugins', id)
  return Object.fromEntries(assumed.map((id) => [id, { version: '1.0.0' }]))
}
