import type { Claim } from '../../domain/claims/claim.ts'
import { described, object, oneOf, optional, string, type Of } from '../../lang/shape/shape.ts'

export const claimShape = object(
  {
    allocation: string,
    node: described(string, "The node's name"),
    path: described(string, 'Where the volume is published on the node. With a real driver, a folder of this machine'),
    volume: string,
    namespace: string,
    mode: oneOf(['read', 'write']),
    accessMode: string,
    attachmentMode: string,
    nodeId: string,
    state: oneOf(['held', 'released', 'unpublishing', 'stuck']),
    problem: optional(string, 'Why the release is stuck'),
  },
  'Claim',
)

export type ClaimReply = Of<typeof claimShape>

export function claimReply(claim: Claim, path: string): ClaimReply {
  const [use] = claim.uses
  return {
    allocation: claim.allocationId,
    node: claim.nodeName,
    path,
    volume: claim.volumeId,
    namespace: claim.namespace,
    mode: claim.mode,
    accessMode: use.accessMode,
    attachmentMode: use.attachmentMode,
    nodeId: claim.nodeId,
    state: claim.state,
    problem: claim.problem,
  }
}
