// `nomad node status` and `alloc status` ask a node for these, and print an error if it cannot answer.
import type { Allocation } from '../../domain/allocations/allocation.ts'
import { allocationUnknownToNodes, unknownNode } from '../../domain/refusals/nodes.ts'
import { uuidOf } from '../../domain/uuids.ts'
import { anything, map, record } from '../../lang/shape/shape.ts'
import { AGENT_NAME } from '../../wire/agent.ts'
import { allocationUsage, nodeUsage } from '../../wire/nodes/usage.ts'
import { inNamespacesOf, node } from '../needs.ts'
import { route, type Call, type Route } from '../route.ts'

export function requireAllocation({ cluster, param }: Call): Allocation {
  const allocation = cluster.store.allocations.get(uuidOf('alloc', param('id')))
  if (!allocation) throw allocationUnknownToNodes(param('id'))
  return allocation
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
    handle({ cluster: { store, clock }, query }) {
      const id = query.get('node_id') ?? ''
      const found = id ? store.nodes.get(uuidOf('node', id)) : store.nodes.named(AGENT_NAME)
      if (!found) throw unknownNode(id)
      return { body: nodeUsage(found, clock.now()) }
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
