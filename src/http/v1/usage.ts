// `nomad node status` and `alloc status` ask a node for these, and print an error if it cannot answer.
import type { Allocation } from '../../domain/allocations/allocation.ts'
import type { Node } from '../../domain/nodes/node.ts'
import { allocationUnknownToNodes, unknownNode } from '../../domain/refusals/nodes.ts'
import { uuidOf } from '../../domain/uuids.ts'
import { anything, map, record } from '../../lang/shape/shape.ts'
import { AGENT_NAME } from '../../wire/agent.ts'
import { allocationUsage, nodeUsage } from '../../wire/nodes/usage.ts'
import { inNamespacesOf, node } from '../needs.ts'
import { route, type RequestContext, type Route } from '../route.ts'

export function requireAllocation({ cluster, param }: RequestContext): Allocation {
  const allocation = cluster.store.allocations.get(uuidOf('alloc', param('id')))
  if (!allocation) throw allocationUnknownToNodes(param('id'))
  return allocation
}

function requireNode({ cluster: { store }, query }: RequestContext, ifUnknown: 404 | 500): Node {
  const id = query.get('node_id') ?? ''
  const found = id ? store.nodes.get(uuidOf('node', id)) : store.nodes.named(AGENT_NAME)
  if (!found) throw unknownNode(id, ifUnknown)
  return found
}

const readJob = inNamespacesOf((call) => [requireAllocation(call).namespace], 'read-job')

export const usageRoutes: Route[] = [
  route({
    method: 'GET',
    url: '/v1/client/stats',
    takesAnyMethod: true,
    name: 'readNodeStats',
    summary: "Read a node's resource usage: idle",
    needs: node('read'),
    query: { node_id: "The node's ID. Default: node-1" },
    reply: record(anything),
    handle: (call) => ({ body: nodeUsage(requireNode(call, 404), call.cluster.clock.now()) }),
  }),
  route({
    method: 'GET',
    url: '/v1/client/gc',
    takesAnyMethod: true,
    name: 'collectNodeGarbage',
    summary: "Free the disk of a node's ended allocations: there is none",
    needs: node('write'),
    query: { node_id: "The node's ID. Default: node-1" },
    handle(call) {
      requireNode(call, 500)
      return {}
    },
  }),
  route({
    method: 'GET',
    url: '/v1/client/allocation/:id/stats',
    takesAnyMethod: true,
    name: 'readAllocationStats',
    summary: "Read an allocation's resource usage: idle",
    needs: readJob,
    reply: record(anything),
    handle: (call) => ({ body: allocationUsage(requireAllocation(call), call.cluster.clock.now()) }),
  }),
  route({
    method: 'GET',
    url: '/v1/client/allocation/:id/checks',
    takesAnyMethod: true,
    name: 'readAllocationChecks',
    summary: "Read the results of an allocation's checks: `null`, since none is run",
    needs: readJob,
    reply: map(anything),
    handle: () => ({ body: null }),
  }),
]
