import { applyMeta } from '../../cluster/nodes/reports.ts'
import type { Node } from '../../domain/nodes/node.ts'
import { badMetaKey, missingMeta, noPathToNode, unknownNode } from '../../domain/refusals/nodes.ts'
import { uuidOf } from '../../domain/uuids.ts'
import { addressingOf } from '../../wire/addressing.ts'
import { AGENT_NAME } from '../../wire/agent.ts'
import { metaRequestShape, nodeMetaReply, nodeMetaShape } from '../../wire/nodes/meta.ts'
import { node } from '../needs.ts'
import { route, type RequestContext, type Route } from '../route.ts'

const shared = {
  url: '/v1/client/metadata',
  query: { node_id: `The node's ID. Default: ${AGENT_NAME}` },
  reply: nodeMetaShape,
}

/** The node itself answers, so it must be up. */
function askedNode({ cluster: { store }, query }: RequestContext, idInBody = ''): Node {
  const id = query.get('node_id') || idInBody
  const found = id ? store.nodes.get(uuidOf('node', id)) : store.nodes.named(AGENT_NAME)
  if (!found) throw unknownNode(id, 500)
  if (found.status !== 'ready') throw noPathToNode(404)
  return found
}

export const metaRoutes: Route[] = [
  route({
    ...shared,
    method: 'GET',
    name: 'readNodeMeta',
    summary: "Read a node's meta",
    needs: node('read'),
    handle: (call) => ({ body: nodeMetaReply(askedNode(call)) }),
  }),
  route({
    ...shared,
    method: 'POST',
    name: 'changeNodeMeta',
    summary: "Change a node's meta",
    description: 'Under lag, the scheduler and reads of the node see the change only later.',
    needs: node('write'),
    body: metaRequestShape,
    addressing: addressingOf,
    refusals: () => [missingMeta(), badMetaKey('a b')],
    handle(call) {
      const { NodeID, Meta } = call.body
      return { body: nodeMetaReply(applyMeta(call.cluster, askedNode(call, NodeID), Meta ?? {})) }
    },
  }),
]
