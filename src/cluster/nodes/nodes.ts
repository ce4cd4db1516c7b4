import { isLive } from '../../domain/allocations/allocation.ts'
import { isInScope } from '../../domain/jobs/constraints.ts'
import { nodeFacts } from '../../domain/nodes/facts.ts'
import { DEFAULT_DATACENTER, withEvents, type Node, type NodeEvent } from '../../domain/nodes/node.ts'
import { emptyName, noSuch, tooMany } from '../../domain/refusals/control.ts'
import { groupBy } from '../../lang/collections.ts'
import { LIMITS } from '../../lang/limits.ts'
import { nullable, object, oneOf, optional, string, type Of } from '../../lang/shape/shape.ts'
import type { Store } from '../../store/store.ts'
import type { Cluster } from '../cluster.ts'
import { enqueue, jobsBehind } from '../evaluations/queue.ts'
import { jobKey } from '../jobs/versions.ts'
import { forgetInstances, loseInstances } from '../plugins/instances.ts'

/** All zeros when nothing had to change. */
export interface NodeWrite {
  evalIds: string[]
  evalIndex: number
  index: number
}

export const nodeSpecShape = object({
  datacenter: optional(string, `Default: ${DEFAULT_DATACENTER}`),
  status: optional(oneOf(['ready', 'down']), 'A node that goes down loses its allocations. Default: ready'),
  selinux: optional(nullable(object({ label: string })), 'The label that docker and podman put on mounts, such as z'),
})

/** What is left out stays as it was. */
export type NodeSpec = Of<typeof nodeSpecShape>

const NO_WRITE: NodeWrite = { evalIds: [], evalIndex: 0, index: 0 }

export function putNode(cluster: Cluster, name: string, spec: NodeSpec): Node {
  const { store } = cluster
  if (!name) throw emptyName("node's name")
  const known = findNode(store, name)
  if (!known && store.nodes.size() >= LIMITS.nodes) throw tooMany('nodes', LIMITS.nodes)
  const before = known ?? newNode(cluster, name)
  const { datacenter, status = before.status, selinux } = spec
  const selinuxLabel = selinux === undefined ? before.selinuxLabel : selinux?.label || undefined
  const changed = { ...before, datacenter: datacenter || before.datacenter, selinuxLabel }

  const isStatusChange = known && status !== before.status
  const node = store.ledger.write(isStatusChange ? 'NodeStreamEvent' : 'NodeRegistration', () =>
    store.nodes.put(withStatus(cluster, changed, status)),
  )
  if (!known || isStatusChange || node.datacenter !== before.datacenter) evaluateNode(cluster, node)
  return node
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
  const down = store.ledger.write('NodeStreamEvent', () => store.nodes.put(withStatus(cluster, node, 'down')))
  const result = evaluateNode(cluster, down)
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
    store.nodes.delete(node)
  })
}

/** Asks the scheduler to look at each job that runs on the node, or might. */
export function evaluateNode(cluster: Cluster, node: Node): NodeWrite {
  const { store } = cluster
  const facts = nodeFacts(node)
  const jobs = [
    ...jobsBehind(store, store.allocations.onNode(node.id).filter(isLive)),
    ...store.jobs.systemJobs().filter((job) => !job.Stop && isInScope(job, facts)),
  ]
  const distinct = [...groupBy(jobs, (job) => jobKey({ namespace: job.Namespace, jobId: job.ID })).values()]
  return store.ledger.write('EvaluationUpdated', (index) => {
    const fields = { nodeId: node.id, nodeModifyIndex: node.modifyIndex }
    const evalIds = distinct.map(([job]) => enqueue(cluster, job, 'node-update', fields).id)
    return { evalIds, evalIndex: evalIds.length > 0 ? index : 0, index: node.modifyIndex }
  })
}

export function newNode(cluster: Cluster, name: string): Node {
  return {
    id: cluster.ids.uuid(),
    name,
    datacenter: DEFAULT_DATACENTER,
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

export function nodeEvent(
  { store, clock }: Cluster,
  subsystem: NodeEvent['subsystem'],
  message: string,
  details: NodeEvent['details'] = null,
): NodeEvent {
  return { subsystem, message, details, time: clock.now(), createIndex: store.ledger.index }
}

/** A node that goes down takes its plugins with it at once, so that no call goes there. Runs inside a write. */
function withStatus(cluster: Cluster, node: Node, status: Node['status']): Node {
  if (status === node.status) return node
  if (status === 'down') loseInstances(cluster, node.id)
  else forgetInstances(cluster, node.id)
  const message = status === 'down' ? 'Node heartbeat missed' : 'Node reregistered by heartbeat'
  return withEvents({ ...node, status, statusUpdatedAt: cluster.clock.now() }, [nodeEvent(cluster, 'Cluster', message)])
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
