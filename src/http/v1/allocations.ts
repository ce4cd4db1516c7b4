import { stopAllocation } from '../../cluster/allocations/transitions.ts'
import { jobOf, jobReader } from '../../cluster/jobs/versions.ts'
import { may } from '../../domain/acl/caller.ts'
import type { Capability } from '../../domain/acl/capabilities.ts'
import type { Allocation } from '../../domain/allocations/allocation.ts'
import { groupOf } from '../../domain/allocations/group.ts'
import { allocationNotFound, noAllocationToStop, unknownAllocation } from '../../domain/refusals/allocations.ts'
import { invalidMethod, notEmulated, resourceNotFound } from '../../domain/refusals/http.ts'
import { uuidOf } from '../../domain/uuids.ts'
import { bool, list, optional } from '../../lang/shape/shape.ts'
import {
  allocationReply,
  allocationShape,
  allocationStopReply,
  allocationStopShape,
  allocationStub,
  allocationStubShape,
  storedAllocationShape,
  type AllocationStub,
} from '../../wire/allocations/allocation.ts'
import { allocatedResources } from '../../wire/allocations/resources.ts'
import { all, inNamespace, inNamespacesOf, ownNode, refusedAs, type Need } from '../needs.ts'
import { hintHeader } from '../reply/hint.ts'
import { indexHeader } from '../reply/meta.ts'
import { page, PAGING_QUERY, uuidPrefixOf } from '../request/paging.ts'
import { boolParameter } from '../request/parameters.ts'
import { PUT_OR_POST, route, type RequestContext, type Resource } from '../route.ts'
import { watchList, watchRecord } from '../watch.ts'
import { logsRoute } from './logs.ts'
import { taskRoutes } from './tasks.ts'

const listAllocations = route({
  method: 'GET',
  url: '/v1/allocations',
  name: 'listAllocations',
  summary: 'List allocations',
  needs: inNamespace('read-job'),
  query: {
    ...PAGING_QUERY,
    resources: optional(bool, '`true` adds `AllocatedResources`'),
    task_states: optional(bool, '`false` leaves out `TaskStates`'),
  },
  reply: list(allocationStubShape),
  watch: watchList('allocation'),
  handle(call) {
    const { store } = call.cluster
    const withResources = boolParameter(call.query, 'resources')
    const withTasks = !call.query.get('task_states') || boolParameter(call.query, 'task_states')
    const { prefix, order } = uuidPrefixOf(call, 'alloc')
    const readJob = jobReader(store)
    return page(call, {
      order,
      rows: (range) => store.allocations.page(call.namespace, prefix, range),
      position: (allocation) => allocation,
      isVisible: ({ namespace }) => may(call.caller, namespace, 'read-job'),
      stored: { shape: storedAllocationShape, of: (allocation) => allocationReply(allocation, readJob(allocation)) },
      stub(allocation): AllocationStub {
        const stub = allocationStub(withTasks ? allocation : { ...allocation, tasks: [], unstartedTasks: [] })
        if (!withResources) return stub
        const group = groupOf(readJob(allocation), allocation)
        return { AllocatedResources: allocatedResources(group, allocation.reservation), ...stub }
      },
    })
  },
})

const read = route({
  method: 'GET',
  url: '/v1/allocation/:id',
  name: 'readAllocation',
  summary: 'Read an allocation',
  description: 'If it has failed, `X-Mock-Hint` says why.',
  needs: refusedAs(({ param }, denial) => unknownAllocation(param('id'), denial), inItsNamespace('read-job')),
  reply: allocationShape,
  refusals: () => [allocationNotFound()],
  watch: watchRecord('allocation'),
  handle(call) {
    const allocation = allocationOf(call)
    if (!allocation) throw allocationNotFound()
    const body = allocationReply(allocation, jobOf(call.cluster.store, allocation))
    return { body, headers: { ...indexHeader(allocation.modifyIndex), ...hintHeader(allocation.hint) } }
  },
})

const stop = route({
  method: PUT_OR_POST,
  url: '/v1/allocation/:id/stop',
  name: 'stopAllocation',
  summary: 'Stop an allocation',
  description:
    'Its claims are released once its tasks have ended. A service or batch job gets another allocation in its place.',
  needs: all(
    inItsNamespace('alloc-lifecycle'),
    ownNode((call) => allocationOf(call)?.nodeName),
  ),
  query: {
    no_shutdown_delay: optional(bool, '`true` skips every `shutdown_delay`'),
    reschedule: optional(bool, 'Shown in `DesiredTransition`'),
  },
  reply: allocationStopShape,
  refusals: () => [noAllocationToStop()],
  handle(call) {
    const noShutdownDelay = boolParameter(call.query, 'no_shutdown_delay')
    const reschedule = boolParameter(call.query, 'reschedule')
    const allocation = allocationOf(call)
    if (!allocation) throw noAllocationToStop()
    const { evalId, index } = stopAllocation(call.cluster, allocation, { noShutdownDelay, reschedule })
    return { body: allocationStopReply(evalId, index), headers: indexHeader(index) }
  },
})

export const allocations: Resource = {
  name: 'Allocations',
  description: "A job's groups, placed on nodes. They hold the claims on volumes.",
  routes: [listAllocations, read, stop, ...taskRoutes, logsRoute],
  unmatched: {
    '/v1/allocation/'(_method, rest) {
      const [, action, ...more] = rest.split('/')
      if (action === undefined) return invalidMethod(['GET'])
      if (more.length === 0 && action === 'stop') return invalidMethod(PUT_OR_POST)
      if (more.length === 0 && action === 'services') return invalidMethod(['GET'])
      if (more.length === 0 && action === 'checks') return notEmulated(`an allocation's ${action}`)
      return resourceNotFound('An allocation has the paths ID, ID/stop and ID/services.')
    },
  },
}

function allocationOf({ cluster, param }: RequestContext): Allocation | undefined {
  return cluster.store.allocations.get(uuidOf('alloc', param('id')))
}

/** One that is missing needs no right: Nomad says so first. */
function inItsNamespace(capability: Capability): Need {
  return inNamespacesOf((call) => [allocationOf(call) ?? []].flat().map(({ namespace }) => namespace), capability)
}
