import type { Cluster } from '../../cluster/cluster.ts'
import { jobOf } from '../../cluster/jobs/versions.ts'
import { drainNode } from '../../cluster/nodes/drain.ts'
import { evaluateNode } from '../../cluster/nodes/evaluate.ts'
import { purgeNode, setEligibility } from '../../cluster/nodes/nodes.ts'
import { may } from '../../domain/acl/caller.ts'
import { duration } from '../../domain/jobs/blocks/fields.ts'
import type { Node } from '../../domain/nodes/node.ts'
import { asRefusal, type Refusal } from '../../domain/refusal.ts'
import { notEmulated } from '../../domain/refusals/http.ts'
import * as refusals from '../../domain/refusals/nodes.ts'
import { notAUuid } from '../../domain/refusals/parameters.ts'
import { uuidOf } from '../../domain/uuids.ts'
import { bool, described, list, map, nullable, optional, string, struct } from '../../lang/shape/shape.ts'
import { addressingOf, writeRequestFields } from '../../wire/addressing.ts'
import { allocationReply, allocationShape } from '../../wire/allocations/allocation.ts'
import { nodeReply, nodeShape, nodeStub, nodeStubShape, storedNodeShape } from '../../wire/nodes/node.ts'
import {
  eligibilityReply,
  nodeEvaluationReply,
  nodePurgeReply,
  nodePurgeShape,
  nodeWriteReply,
  nodeWriteShape,
} from '../../wire/nodes/writes.ts'
import { node as nodeRight } from '../needs.ts'
import { indexHeader } from '../reply/meta.ts'
import { page, PAGING_QUERY, uuidPrefixOf } from '../request/paging.ts'
import { boolParameter } from '../request/parameters.ts'
import { servedAt } from '../request/served-at.ts'
import { PUT_OR_POST, route, type Answer, type RequestContext, type Resource } from '../route.ts'
import { watchList, watchRecord } from '../watch.ts'
import { metaRoutes } from './node-meta.ts'
import { usageRoutes } from './usage.ts'

function nodeWithId({ store }: Cluster, id: string, statusIfMissing: 404 | 500): Node {
  if (id === '') throw refusals.missingNodeId()
  const node = store.nodes.get(uuidOf('node', id))
  if (!node) throw refusals.nodeNotFound(statusIfMissing)
  return node
}

export const NODE_LIST_QUERY = {
  resources: optional(bool, "`true` adds each node's resources"),
  os: optional(bool, '`true` adds the name of its system'),
}

export function listExtras({ query }: RequestContext): { os: boolean; resources: boolean } {
  try {
    return { resources: boolParameter(query, 'resources'), os: boolParameter(query, 'os') }
  } catch (error) {
    throw refusals.badNodeListFields(asRefusal(error))
  }
}

const wholeNode = (call: RequestContext, node: Node): object =>
  nodeReply(
    node,
    call.cluster.store.instances.onNode(node.id),
    call.cluster.store.nodeVolumes.onNode(node.id),
    servedAt(call),
  )

export function pageOfNodes(call: RequestContext, isVisible?: (node: Node) => boolean): Answer {
  const { prefix } = uuidPrefixOf(call, 'node')
  const extras = listExtras(call)
  return page(call, {
    order: 'id',
    ignoresReverse: true,
    rows: (range) => call.cluster.store.nodes.page(prefix, range),
    position: ({ id }) => ({ id }),
    isVisible,
    stored: { shape: storedNodeShape, of: (node) => wholeNode(call, node) },
    stub: (node) => nodeStub(node, call.cluster.store.nodeVolumes.onNode(node.id), extras, servedAt(call)),
  })
}

/** Nomad takes whatever follows `/v1/node/` for an ID, unless it ends in one of its actions. */
function refuseUnmatched(method: string, rest: string): Refusal | undefined {
  if (rest.endsWith('/identity')) return notEmulated(`${method} /v1/node/${rest}`)
  const isId = method === 'GET' && !/\/(drain|eligibility|evaluate|purge)$/.test(rest)
  return isId ? notAUuid('node') : undefined
}

export const nodes: Resource = {
  name: 'Nodes',
  description: 'The simulated clients. `PUT /_mock/nodes/:name` adds one, or takes it down.',
  routes: [
    route({
      method: 'GET',
      url: '/v1/nodes',
      name: 'listNodes',
      summary: 'List nodes',
      needs: nodeRight('read'),
      query: { ...PAGING_QUERY, ...NODE_LIST_QUERY },
      reply: list(nodeStubShape),
      watch: watchList('node'),
      beforeAuth: listExtras,
      handle: (call) => pageOfNodes(call),
    }),
    route({
      method: 'GET',
      url: '/v1/node/:id',
      name: 'readNode',
      summary: 'Read a node, with the plugins on it',
      needs: nodeRight('read'),
      reply: nodeShape,
      refusals: () => [refusals.nodeNotFound(404)],
      watch: watchRecord('node'),
      handle(call) {
        const node = nodeWithId(call.cluster, call.param('id'), 404)
        return { headers: indexHeader(node.modifyIndex), body: wholeNode(call, node) }
      },
    }),
    route({
      method: 'GET',
      url: '/v1/node/:id/allocations',
      name: 'listNodeAllocations',
      summary: "List a node's allocations",
      description: 'Only those in namespaces where the token has `read-job`.',
      needs: nodeRight('read'),
      reply: list(allocationShape),
      watch: {
        kind: 'allocation',
        concerns: ({ param }, change) => change.kind === 'allocation' && change.record.nodeId === param('id'),
      },
      handle({ cluster: { store }, caller, param }) {
        const held = store.allocations.onNode(param('id'))
        const visible = held.filter(({ namespace }) => may(caller, namespace, 'read-job'))
        const latest = held.reduce((index, { modifyIndex }) => Math.max(index, modifyIndex), 0)
        return {
          headers: latest > 0 ? indexHeader(latest) : {},
          body: visible.map((allocation) => allocationReply(allocation, jobOf(store, allocation))),
        }
      },
    }),
    route({
      method: PUT_OR_POST,
      url: '/v1/node/:id/drain',
      name: 'drainNode',
      summary: 'Start or end a drain',
      description: 'Allocations and their claims move to other nodes before the reply. A `DrainSpec` of null ends it.',
      needs: nodeRight('write'),
      body: struct('api.NodeUpdateDrainRequest', {
        DrainSpec: described(
          nullable(struct('api.DrainSpec', { Deadline: duration, IgnoreSystemJobs: bool })),
          'With null, the drain ends',
          { Deadline: 3600e9 },
        ),
        MarkEligible: bool,
        Meta: map(string),
        NodeID: described(string, 'The path counts in its place'),
      }),
      reply: nodeWriteShape,
      refusals: () => [refusals.nodeNotFound(500)],
      handle({ cluster, caller, param, body: { DrainSpec, MarkEligible, Meta } }) {
        const node = nodeWithId(cluster, param('id'), 500)
        const spec = DrainSpec && { deadline: Number(DrainSpec.Deadline), ignoreSystemJobs: DrainSpec.IgnoreSystemJobs }
        const accessor = `token:${caller.accessor || 'acls-disabled'}`
        const write = drainNode(cluster, node, spec, { markEligible: MarkEligible, meta: Meta, accessor })
        return { headers: indexHeader(write.index), body: nodeWriteReply(write) }
      },
    }),
    route({
      method: PUT_OR_POST,
      url: '/v1/node/:id/eligibility',
      name: 'setNodeEligibility',
      summary: 'Let a node take new allocations, or not',
      needs: nodeRight('write'),
      body: struct('structs.NodeUpdateEligibilityRequest', {
        ...writeRequestFields,
        Eligibility: described(string, '`eligible` or `ineligible`', 'ineligible'),
        NodeID: string,
      }),
      addressing: addressingOf,
      reply: nodeWriteShape,
      refusals: () => [refusals.invalidEligibility('x'), refusals.eligibleWhileDraining()],
      handle({ cluster, param, body: { Eligibility, NodeID } }) {
        const eligible = Eligibility === 'eligible'
        if (!eligible && Eligibility !== 'ineligible') throw refusals.invalidEligibility(Eligibility)
        const node = nodeWithId(cluster, NodeID || param('id'), 500)
        if (eligible && node.drain) throw refusals.eligibleWhileDraining()
        const write = setEligibility(cluster, node, eligible)
        return { headers: indexHeader(write.index), body: eligibilityReply(write) }
      },
    }),
    route({
      method: PUT_OR_POST,
      url: '/v1/node/:id/purge',
      name: 'purgeNode',
      summary: 'Forget a node',
      description: 'Its allocations are lost. Unlike a real client, it does not register again.',
      needs: nodeRight('write'),
      reply: nodePurgeShape,
      refusals: () => [refusals.nodeNotFound(500)],
      async handle({ cluster, param }) {
        const write = await purgeNode(cluster, nodeWithId(cluster, param('id'), 500))
        return { headers: indexHeader(write.index), body: nodePurgeReply(write) }
      },
    }),
    route({
      method: PUT_OR_POST,
      url: '/v1/node/:id/evaluate',
      name: 'evaluateNode',
      summary: 'Evaluate the jobs of a node',
      description: 'Those that run on it, and the system jobs that might.',
      needs: nodeRight('write'),
      reply: nodePurgeShape,
      refusals: () => [refusals.nodeNotFound(500)],
      handle({ cluster, param }) {
        const node = nodeWithId(cluster, param('id'), 500)
        const write = evaluateNode(cluster, node)
        return {
          headers: indexHeader(write.evalIndex),
          body: nodeEvaluationReply(write, node, cluster.store.nodes.size()),
        }
      },
    }),
    ...metaRoutes,
    ...usageRoutes,
  ],
  unmatched: { '/v1/node/': refuseUnmatched },
}
