import { findNode, purgeNode, putNode, requireNode } from '../../cluster/nodes/nodes.ts'
import { nodeReportShape, reportPlugin, type NodeReport } from '../../cluster/plugins/managed.ts'
import { nodeSpecShape } from '../../domain/nodes/spec.ts'
import { nodeKeepsItsId, noSuch, tooMany } from '../../domain/refusals/control.ts'
import { LIMITS } from '../../lang/limits.ts'
import { described, object, string } from '../../lang/shape/shape.ts'
import { all, inNamespacesOf, management, ownNode } from '../needs.ts'
import { route, type Resource } from '../route.ts'

const EXAMPLE_ID = '5c51c0de-0000-4000-8000-000000000001'
const url = '/_mock/nodes/:name'
const params = { name: described(string, "The node's name", 'node-2') }

export const nodeControls: Resource = {
  name: 'Control: nodes',
  description: 'Add and remove nodes, take them down, and report for their plugins.',
  routes: [
    route({
      method: 'PUT',
      url,
      params,
      name: 'putNode',
      summary: 'Add or change a node',
      description:
        'What the body leaves out stays as it was. System jobs, and so plugins, start on a new node at once.',
      needs: management,
      body: described(nodeSpecShape, 'The node', { status: 'down' }),
      reply: object({ name: string, ...nodeSpecShape.fields, id: string }),
      refusals: () => [tooMany('nodes', LIMITS.nodes), nodeKeepsItsId('node-1', EXAMPLE_ID)],
      handle({ cluster, param, body }) {
        const { id, name, datacenter, status, selinuxLabel } = putNode(cluster, param('name'), body)
        const selinux = selinuxLabel ? { label: selinuxLabel } : null
        return { body: { name, ...body, id, datacenter, status, selinux } }
      },
    }),
    route({
      method: 'DELETE',
      url,
      params,
      name: 'removeNode',
      summary: 'Remove a node',
      description: 'Its allocations are lost, and its volumes are detached.',
      needs: management,
      reply: object({}),
      refusals: () => [noSuch('node', 'node-9', ['node-1'])],
      async handle({ cluster, param }) {
        await purgeNode(cluster, requireNode(cluster.store, param('name')))
        return { body: {} }
      },
    }),
    route({
      method: 'PUT',
      url: `${url}/plugins/:id`,
      name: 'reportPluginHealth',
      summary: "Report a plugin's health on one node",
      description: 'It holds until the next report, or until the plugin starts again on that node.',
      needs: all<NodeReport>(
        inNamespacesOf(() => ['*'], 'csi-register-plugin'),
        ownNode(({ cluster, param }) => findNode(cluster.store, param('name'))?.name ?? param('name')),
      ),
      body: described(nodeReportShape, 'The report', { healthy: false }),
      reply: nodeReportShape,
      refusals: () => [noSuch('plugin on node-1', 'ebs', ['sim'])],
      handle({ cluster, param, body }) {
        const node = requireNode(cluster.store, param('name'))
        const { healthy, externalNodeId, topology } = reportPlugin(cluster, node, param('id'), body)
        return { body: { healthy, externalId: externalNodeId, topology } }
      },
    }),
  ],
}
