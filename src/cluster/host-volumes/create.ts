// Creating and registering a host volume. Either updates one, when the request has its ID.
import { requireValidUpdate, requireValidVolume } from '../../domain/host-volumes/checks.ts'
import {
  DEFAULT_CAPABILITY,
  UNNAMED_PLUGIN,
  type HostVolume,
  type HostVolumeRequest,
} from '../../domain/host-volumes/host-volume.ts'
import { constraintJudge } from '../../domain/jobs/constraints.ts'
import { hostPluginAttribute, nodeFacts, type NodeFacts } from '../../domain/nodes/facts.ts'
import type { NodeIdentity } from '../../domain/nodes/node.ts'
import { asRefusal } from '../../domain/refusal.ts'
import * as refuse from '../../domain/refusals/host-volumes.ts'
import { uuidOf } from '../../domain/uuids.ts'
import type { Store } from '../../store/store.ts'
import type { Cluster } from '../cluster.ts'
import { adviceOnHostVolume } from '../diagnosis/holders.ts'
import { createOnNode, registerOnNode, report } from './on-node.ts'

export interface HostVolumeWrite {
  /** As it was before it was stored, which is how Nomad answers: pending, and without the write's indexes. */
  volume: HostVolume
  index: number
}

export function createHostVolume(cluster: Cluster, request: HostVolumeRequest): Promise<HostVolumeWrite> {
  return holdingVolume(cluster, request, async () => {
    const volume = admit(cluster, request.id || request.pluginId ? request : { ...request, pluginId: UNNAMED_PLUGIN })
    const { id, traits } = namedNode(cluster.store, volume, volume.name) ?? place(cluster.store, volume)
    return save(cluster, await createOnNode(cluster, { ...volume, nodeId: id, pool: traits.pool }), traits.pool)
  })
}

export function registerHostVolume(cluster: Cluster, request: HostVolumeRequest): Promise<HostVolumeWrite> {
  return holdingVolume(cluster, request, async () => {
    if (request.nodeId === '') throw refuse.registrationLacks('node ID')
    if (request.hostPath === '') throw refuse.registrationLacks('host path')
    const volume = admit(cluster, request)
    const node = namedNode(cluster.store, volume, volume.id)
    return save(cluster, await registerOnNode(cluster, volume), node?.traits.pool ?? '')
  })
}

/** While a plugin is slow, nothing else may touch its volume or take its name. */
export function holdingVolume<T>(
  { locks }: Cluster,
  { id, name }: Pick<HostVolume, 'id' | 'name'>,
  work: () => Promise<T>,
): Promise<T> {
  const keys = [...(id ? [`host volume ${id.toLowerCase()}`] : []), ...(name ? [`host volume named ${name}`] : [])]
  return locks.holding(keys, work)
}

/** The volume that the request describes, with what an update keeps of the one that exists. */
function admit(cluster: Cluster, request: HostVolumeRequest): HostVolume {
  const { store, clock, ids } = cluster
  requireValidVolume(request)
  if (!store.namespaces.has(request.namespace)) throw refuse.noSuchNamespace(request.namespace)
  const now = clock.now()
  const capabilities = request.capabilities?.filter((capability) => capability !== null) ?? null
  const volume: HostVolume = {
    ...request,
    capabilities,
    isProvisioned: false,
    state: 'pending',
    createTime: now,
    modifyTime: now,
  }
  if (request.id === '') {
    return { ...volume, id: ids.uuid(), capabilities: capabilities?.length ? capabilities : [DEFAULT_CAPABILITY] }
  }

  const existing = store.hostVolumes.get(request.namespace, request.id.toLowerCase())
  if (!existing) throw refuse.noVolumeToUpdate(request.id)
  const users = store.hostVolumeUses.users(existing)
  const inUse = users.length > 0 && refuse.updateWhileInUse(users, adviceOnHostVolume(cluster, existing, users).remedy)
  requireValidUpdate(request, existing, inUse)
  const { id, nodeId, pool, constraints, isProvisioned, createTime } = existing
  return {
    ...volume,
    id,
    nodeId,
    pool,
    constraints,
    isProvisioned,
    createTime,
    pluginId: request.pluginId || existing.pluginId,
  }
}

/** The node that the volume names, if it names one. `label` is what Nomad's refusal calls the volume. */
function namedNode(store: Store, { nodeId, pool }: HostVolume, label: string): NodeIdentity | undefined {
  try {
    const node = nodeId === '' ? undefined : store.nodes.get(uuidOf('node', nodeId))
    if (nodeId !== '' && !node) throw refuse.noSuchNode(nodeId)
    if (pool !== '' && !store.nodePools.get(pool)) throw refuse.noSuchPool(pool)
    if (pool !== '' && node && node.traits.pool !== pool) throw refuse.nodeOutsidePool(nodeId, pool)
    // Nomad finds a node by an ID in capitals, and then finds no way to it.
    return node && { ...node, id: nodeId }
  } catch (error) {
    throw refuse.againstState(label, asRefusal(error))
  }
}

/** The first node that fits, whether or not it takes allocations. */
function place(store: Store, volume: HostVolume): NodeIdentity {
  const hasPlugin = { LTarget: `\${attr.${hostPluginAttribute(volume.pluginId)}}`, Operand: 'is_set', RTarget: '' }
  const constraints = [hasPlugin, ...(volume.constraints ?? [])]
  const holds = constraintJudge()
  const suits = (node: NodeFacts): boolean => constraints.every((constraint) => holds(constraint, node))
  let [taken, infeasible] = [0, 0]
  for (const node of store.nodes.inOrderOfId()) {
    if (volume.pool !== '' && volume.pool !== node.traits.pool) continue
    if (store.hostVolumes.named(node.id, volume.name)) taken++
    else if (suits(nodeFacts(node))) return node
    else infeasible++
  }
  throw refuse.cannotPlace(volume, taken, infeasible)
}

function save(cluster: Cluster, volume: HostVolume, pool: string): HostVolumeWrite {
  const { store } = cluster
  return store.ledger.write('HostVolumeRegistered', (index) => {
    const isListed = store.nodeVolumes.get(volume.nodeId, volume.name) !== undefined
    store.hostVolumes.put({ ...volume, pool, state: isListed ? 'ready' : 'pending' })
    report(cluster, volume)
    return { volume, index }
  })
}
