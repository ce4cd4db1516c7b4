import { deleteStickyClaim } from '../../../cluster/host-volumes/claims.ts'
import { noClaimToDelete } from '../../../domain/refusals/host-volumes.ts'
import { resourceNotFound } from '../../../domain/refusals/http.ts'
import { list } from '../../../lang/shape/shape.ts'
import { stickyClaimReply, stickyClaimShape } from '../../../wire/host-volumes/claim.ts'
import { inNamespacesOf } from '../../needs.ts'
import { indexHeader, withIndexOf } from '../../reply/meta.ts'
import { page, PAGING_QUERY } from '../../request/paging.ts'
import { namespacesWith } from '../../rights.ts'
import { route, type RequestContext } from '../../route.ts'
import { isInScope } from '../../watch.ts'
import { READS_HOST_VOLUMES } from './reads.ts'

/** Nomad asks about the request's alone, whichever namespace the claim is in. */
function namespacesOfDeletion({ cluster, namespace, param }: RequestContext): string[] {
  return [namespace, cluster.store.stickyClaims.get(param('id'))?.namespace ?? namespace]
}

export const claimRoutes = [
  route({
    method: 'GET',
    url: '/v1/volumes/claims',
    takesAnyMethod: true,
    name: 'listHostVolumeClaims',
    summary: 'List the claims on sticky host volumes',
    description: 'Nomad answers with the list whatever the method.',
    needs: READS_HOST_VOLUMES,
    query: {
      ...PAGING_QUERY,
      job_id: 'Only those of this job',
      task_group: 'Only those of groups with this name',
      volume_name: 'Only those on volumes with this name',
    },
    reply: list(stickyClaimShape),
    watch: { kind: 'stickyClaim', concerns: isInScope },
    handle(call) {
      const { cluster, namespace, query } = call
      const text = (name: string): string => query.get(name) ?? ''
      const selection = {
        namespace,
        prefix: text('prefix'),
        jobId: text('job_id'),
        group: text('task_group'),
        volumeName: text('volume_name'),
      }
      const isVisible = namespacesWith(READS_HOST_VOLUMES, call)
      const answer = page(call, {
        order: 'namespace',
        ignoresReverse: true,
        rows: (range) => cluster.store.stickyClaims.list(selection, range),
        position: (claim) => claim,
        isVisible: (claim) => isVisible(claim.namespace),
        stored: { shape: stickyClaimShape, of: stickyClaimReply },
        stub: stickyClaimReply,
      })
      return withIndexOf('stickyClaim', call, answer)
    },
  }),
  route({
    method: 'DELETE',
    url: '/v1/volumes/claim/:id',
    aliases: ['/v1/volumes/claim/:id/*'],
    name: 'deleteHostVolumeClaim',
    summary: 'Delete a claim on a sticky host volume',
    description: 'The group may then take any volume of that name, from its next evaluation on.',
    needs: inNamespacesOf(namespacesOfDeletion, 'host-volume-delete'),
    refusals: () => [noClaimToDelete()],
    beforeBody({ param }) {
      if (param('id') === '') throw resourceNotFound("Put the claim's ID in the path.")
    },
    handle: ({ cluster, param }) => ({ headers: indexHeader(deleteStickyClaim(cluster, param('id'))) }),
  }),
]
