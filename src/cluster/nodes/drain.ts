import {
  deadlineOf,
  withEvents,
  type Drain,
  type DrainSpec,
  type LastDrain,
  type Node,
} from '../../domain/nodes/node.ts'
import type { Cluster } from '../cluster.ts'
import { scheduleAt } from '../work/queue.ts'
import { nodeEvent } from './events.ts'
import { evaluateNode, type NodeWrite } from './evaluate.ts'

interface DrainOptions extends Pick<LastDrain, 'meta' | 'accessor'> {
  /** Counts only when the drain is being ended. */
  markEligible: boolean
}

/** Starts or changes a node's drain; with no `spec`, ends it. */
export function drainNode(cluster: Cluster, node: Node, spec: DrainSpec | null, options: DrainOptions): NodeWrite {
  const { store } = cluster
  const stored = store.ledger.write('NodeDrain', () =>
    store.nodes.put(spec ? draining(cluster, node, spec, options) : undrained(cluster, node, options)),
  )
  scheduleAt(cluster, 'drain', node.id, spec ? 0 : undefined)
  const isOpenAgain = stored.eligible && !node.eligible
  return isOpenAgain ? evaluateNode(cluster, stored) : { evalIds: [], evalIndex: 0, index: stored.modifyIndex }
}

function draining(cluster: Cluster, node: Node, spec: DrainSpec, options: DrainOptions): Node {
  const now = cluster.clock.now()
  const startedAt = node.drain?.startedAt ?? now
  const drain: Drain = { ...spec, startedAt, forceAt: deadlineOf(spec, now) }
  const meta = options.meta ?? (node.drain && node.lastDrain?.meta) ?? null
  const lastDrain: LastDrain = { status: 'draining', accessor: options.accessor, meta, startedAt, updatedAt: now }
  const event = nodeEvent(cluster, 'Drain', node.drain ? 'Node drain strategy updated' : 'Node drain strategy set')
  return withEvents({ ...node, eligible: false, drain, lastDrain }, [event])
}

function undrained(cluster: Cluster, node: Node, { markEligible, accessor, meta }: DrainOptions): Node {
  const eligible = node.eligible || markEligible
  if (!node.drain || !node.lastDrain) return { ...node, eligible }
  const ending = { accessor, meta: meta ?? node.lastDrain.meta, updatedAt: cluster.clock.now() }
  const lastDrain: LastDrain = { ...node.lastDrain, ...ending, status: 'canceled' }
  return withEvents({ ...node, eligible, drain: null, lastDrain }, [nodeEvent(cluster, 'Drain', 'Node drain disabled')])
}
