import { claimVolume, endClaims, isHeldByJob } from '../../cluster/claims/direct.ts'
import { publishedPath } from '../../cluster/claims/paths.ts'
import { findNode } from '../../cluster/nodes/nodes.ts'
import { may, meets } from '../../domain/acl/caller.ts'
import type { Claim } from '../../domain/claims/claim.ts'
import { claimSpecShape, type ClaimSpec } from '../../domain/claims/direct.ts'
import { noSuchClaim, noVolumeToClaim } from '../../domain/refusals/claims.ts'
import { described, list, object } from '../../lang/shape/shape.ts'
import { claimReply, claimShape, type ClaimReply } from '../../wire/claims/claim.ts'
import { all, inNamespacesOf, ownNode, plugin, somewhere, when } from '../needs.ts'
import { route, type RequestContext, type Resource } from '../route.ts'

const url = '/_mock/claims'

const claim = route({
  method: 'POST',
  url,
  name: 'claimVolume',
  summary: 'Claim a volume',
  description:
    'Places an allocation that holds the volume until it is released, drained or lost. ' +
    "A refusal has Nomad's placement text, and leaves nothing attached.",
  needs: all<ClaimSpec>(
    inNamespacesOf((call) => [specOf(call).namespace], 'csi-mount-volume'),
    plugin('read'),
    ownNode(({ cluster, body }) => (body.node ? (findNode(cluster.store, body.node)?.name ?? body.node) : undefined)),
  ),
  body: described(claimSpecShape, 'The claim', { volume: 'cache', mode: 'write' }),
  reply: claimShape,
  replyStatus: 201,
  refusals: () => [noVolumeToClaim('default', 'db')],
  handle: async (call) => ({ status: 201, body: replyOf(call, await claimVolume(call.cluster, specOf(call))) }),
})

const listClaims = route({
  method: 'GET',
  url,
  name: 'listClaims',
  summary: 'List claims, those of jobs included',
  description: 'It shows those that the token could make: in its namespaces, and on its node if it is bound to one.',
  needs: all(somewhere('csi-mount-volume'), plugin('read')),
  query: { namespace: 'Only those in this namespace. Default: all', volume: 'Only those on this volume' },
  reply: list(claimShape),
  handle(call) {
    const { cluster, caller, query } = call
    const isAskedFor = ({ namespace, volumeId }: Claim): boolean =>
      ['*', namespace].includes(query.get('namespace') || '*') && volumeId === (query.get('volume') || volumeId)
    const isVisible = ({ namespace, nodeName }: Claim): boolean =>
      may(caller, namespace, 'csi-mount-volume') && meets(caller, { node: nodeName })
    const claims = cluster.store.claims.all().filter(isAskedFor).filter(isVisible)
    return { body: claims.map((claim) => replyOf(call, claim)) }
  },
})

const release = route({
  method: 'DELETE',
  url: `${url}/:allocation`,
  name: 'releaseClaims',
  summary: "Release an allocation's claims",
  description:
    "A job's allocation is stopped, and the job gets another. " +
    'If the plugin fails to unpublish, the reply lists the claims that are now stuck.',
  needs: all(
    inNamespacesOf(namespaceOfClaim, 'csi-mount-volume'),
    plugin('read'),
    ownNode((call) => claimsOf(call)[0]?.nodeName),
    when(
      "for a job's allocation",
      ({ cluster, param }) => isHeldByJob(cluster.store, param('allocation')),
      inNamespacesOf(namespaceOfClaim, 'alloc-lifecycle'),
    ),
  ),
  reply: object({ stuck: list(claimShape) }),
  refusals: () => [noSuchClaim('…')],
  async handle(call) {
    endClaims(call.cluster, call.param('allocation'))
    await call.cluster.backgroundWork()
    const stuck = claimsOf(call).filter(({ state }) => state === 'stuck')
    return { body: { stuck: stuck.map((claim) => replyOf(call, claim)) } }
  },
})

export const claimControls: Resource = {
  name: 'Control: claims',
  description: 'Hold and release volumes without writing a job.',
  routes: [claim, listClaims, release],
}

/** A token that is bound to a node claims there unless it names another. */
function specOf({ body, namespace, caller }: RequestContext<ClaimSpec>): ClaimSpec & { namespace: string } {
  return { ...body, namespace: body.namespace || namespace, node: body.node || caller.token?.node || undefined }
}

function replyOf({ world }: RequestContext, claim: Claim): ClaimReply {
  return claimReply(claim, publishedPath(world.driver, claim))
}

function claimsOf({ cluster, param }: RequestContext): Claim[] {
  return cluster.store.claims.ofAllocation(param('allocation'))
}

function namespaceOfClaim(call: RequestContext): string[] {
  return [claimsOf(call)[0]?.namespace ?? '*']
}
