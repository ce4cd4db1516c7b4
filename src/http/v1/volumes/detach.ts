import { detachVolume } from '../../../cluster/claims/detach.ts'
import { detachIsBroken, detachNeedsNode, noVolumeToDetach } from '../../../domain/refusals/claims.ts'
import { described, string } from '../../../lang/shape/shape.ts'
import { all, inNamespace, ownNode, plugin } from '../../needs.ts'
import { queryHeaders } from '../../reply/meta.ts'
import { generated } from '../../openapi/examples.ts'
import { route, type RequestContext } from '../../route.ts'

export const detach = route({
  method: 'DELETE',
  url: '/v1/volume/csi/:id/detach',
  name: 'detachVolume',
  summary: 'Detach a volume from a node',
  description: "Clears the volume's stuck and direct claims there. It is refused while a job uses the volume there.",
  needs: all(inNamespace('csi-mount-volume'), plugin('read'), ownNode(nodeNameOf)),
  params: { id: described(string, "The volume's ID", 'cache') },
  query: { node: generated("node's ID", '/v1/nodes') },
  refusals: () => [detachNeedsNode(), noVolumeToDetach('default'), detachIsBroken()],
  beforeAuth({ query }) {
    if (!query.get('node')) throw detachNeedsNode()
  },
  async handle({ cluster, namespace, param, query }) {
    await detachVolume(cluster, namespace, param('id'), query.get('node') ?? '')
    return { headers: queryHeaders(cluster.store.ledger.indexOf('volume')) }
  },
})

/** An unknown node is nobody's own. */
function nodeNameOf({ cluster, query }: RequestContext): string {
  return cluster.store.nodes.get(query.get('node') ?? '')?.name ?? ''
}
