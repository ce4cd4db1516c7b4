import { isDeepStrictEqual } from 'node:util'
import { ownMeta } from '../../domain/nodes/meta.ts'
import { DEFAULT_DATACENTER, withEvents, type Node } from '../../domain/nodes/node.ts'
import { DEFAULT_POOL, impliedPool } from '../../domain/nodes/pool.ts'
import { configured, staticVolumesOf, type NodeSpec } from '../../domain/nodes/spec.ts'
import { emptyName, nodeIdTaken, nodeKeepsItsId, noSuch, tooMany } from '../../domain/refusals/control.ts'
import { LIMITS } from '../../lang/limits.ts'
import { check } from '../../lang/shape/check.ts'
import { shortText } from '../../lang/shape/short-text.ts'
import type { Store } from '../../store/store.ts'
import type { Cluster } from '../cluster.ts'
import { followIntoPool, listVolume, replaceStaticVolumes } from '../host-volumes/listings.ts'
import { checkNodeLimits } from '../jobs/limits.ts'
import { forgetInstances } from '../plugins/instances.ts'
import { spreadPlugins } from '../plugins/managed.ts'
import { evaluateNode, type NodeWrite } from './evaluate.ts'
import { nodeEvent } from './events.ts'
import { missHeartbeats, resumeHeartbeats, takeDown } from './heartbeats.ts'

const NO_WRITE: NodeWrite = { evalIds: [], evalIndex: 0, index: 0 }

export function putNode(cluster: Cluster, name: string, spec: NodeSpec): Node {
  const { store } = cluster
  if (!name) throw emptyName("node's name")
  check(shortText, name, ['name'])
  const known = findNode(store, name)
  if (!known && store.nodes.size() >= LIMITS.nodes) throw tooMany('nodes', LIMITS.nodes)
  if (known && spec.id && spec.id !== known.id) throw nodeKeepsItsId(known.name, known.id)
  const namesake = !known && spec.id && store.nodes.get(spec.id)
  if (namesake) throw nodeIdTaken(namesake.id, namesake.name)
  const before = known ?? newNode(cluster, name, spec.id)
  checkNodeLimits(store, configured(before, spec))
  const isSilent = spec.status ? spec.status === 'down' : before.status !== 'ready'
  const isStatusChange = isSilent !== (before.status !== 'ready')

  // A change of status alone is no registration.
  const isAlone = known && isStatusChange && Object.keys(spec).length === 1
  const node = isAlone ? before : registerAs(cluster, before, spec)
  if (node.traits.pool !== DEFAULT_POOL) spreadPlugins(cluster)
  const isOtherwisePlaced = node.datacenter !== before.datacenter || !isDeepStrictEqual(node.traits, before.traits)
  if (isStatusChange) (isSilent ? missHeartbeats : resumeHeartbeats)(cluster, node)
  else if (!known || isOtherwisePlaced || spec.hostVolumes) evaluateNode(cluster, node)
  return store.nodes.get(node.id) ?? node
}

function registerAs(cluster: Cluster, node: Node, spec: NodeSpec): Node {
  const { store } = cluster
  return store.ledger.write('NodeRegistration', () => {
    const registered = register(cluster, configured(node, spec))
    if (spec.hostVolumes) replaceStaticVolumes(store, node.id, staticVolumesOf(node.id, spec.hostVolumes))
    if (spec.pool && spec.pool !== node.traits.pool) followIntoPool(store, node.id, spec.pool)
    return registered
  })
}

/** Stores the node as it describes itself, with all that it had yet to report. Runs inside a write. */
export function register({ store }: Cluster, node: Node): Node {
  const { traits } = node
  if (!store.nodePools.get(traits.pool)) store.nodePools.put(impliedPool(traits.pool))
  for (const change of store.nodeReports.take(node.id)) listVolume(store, change)
  return store.nodes.put({ ...node, traits: { ...traits, meta: ownMeta(node) } })
}

export function setEligibility(cluster: Cluster, node: Node, eligible: boolean): NodeWrite {
  if (node.eligible === eligible) return NO_WRITE
  const message = `Node marked as ${eligible ? 'eligible' : 'ineligible'} for scheduling`
  const stored = cluster.store.ledger.write('NodeDrain', () =>
    cluster.store.nodes.put(withEvents({ ...node, eligible }, [nodeEvent(cluster, 'Cluster', message)])),
  )
  return eligible ? evaluateNode(cluster, stored) : { ...NO_WRITE, index: stored.modifyIndex }
}

/** The node goes down first, so that its volumes are detached while its plugins are still known. */
export async function purgeNode(cluster: Cluster, node: Node): Promise<NodeWrite> {
  const { store } = cluster
  cluster.skipLag()
  const result = takeDown(cluster, node, { isLeaving: true })
  await cluster.backgroundWork()
  const current = store.nodes.get(node.id)
  if (current?.status === 'down') removeNode(cluster, current)
  return result
}

/** For a node that is down, and so runs nothing. */
export function removeNode(cluster: Cluster, node: Node): void {
  const { store } = cluster
  store.ledger.write('NodeDeregistration', () => {
    forgetInstances(cluster, node.id)
    store.nodeReports.take(node.id)
    for (const volume of store.nodeVolumes.onNode(node.id)) store.nodeVolumes.delete(volume)
    store.nodes.delete(node)
  })
}

export function newNode(cluster: Cluster, name: string, id = cluster.ids.uuid()): Node {
  return {
    id,
    name,
    datacenter: DEFAULT_DATACENTER,
    traits: { class: '', pool: DEFAULT_POOL, meta: {}, hostPlugins: {} },
    staticMeta: {},
    dynamicMeta: {},
    status: 'ready',
    statusUpdatedAt: cluster.clock.now(),
    eligible: true,
    drain: null,
    lastDrain: null,
    events: [{ ...nodeEvent(cluster, 'Cluster', 'Node registered'), createIndex: 0 }],
    createIndex: 0,
    modifyIndex: 0,
  }
}

/** For the control routes, which take a node's name or its ID. */
export function findNode(store: Store, nameOrId: string): Node | undefined {
  return store.nodes.named(nameOrId) ?? store.nodes.get(nameOrId)
}

export function requireNode(store: Store, nameOrId: string): Node {
  const node = findNode(store, nameOrId)
  if (node) return node
  const names = store.nodes.all().map(({ name }) => name)
  throw noSuch('node', nameOrId, names)
}
