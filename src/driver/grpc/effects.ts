// What each call leaves behind in a real driver, and the call that undoes it.
import type { Rpc } from '../../domain/plugins/grpc.ts'
import type { RemoteEffect } from '../../domain/plugins/remote.ts'
import type { CsiRequest, CsiResponse } from '../csi.ts'
import { MESSAGES } from './messages.ts'

type Kind = RemoteEffect['kind']

const UNDO = {
  volume: 'DeleteVolume',
  snapshot: 'DeleteSnapshot',
  attachment: 'ControllerUnpublishVolume',
  staging: 'NodeUnstageVolume',
  mount: 'NodeUnpublishVolume',
} as const satisfies Record<Kind, Rpc>

type Undoing = { [K in Kind]: CsiRequest<(typeof UNDO)[K]> }

const NAMES: { [K in Kind]: (request: Undoing[K]) => string } = {
  volume: ({ volumeId }) => volumeId,
  snapshot: ({ snapshotId }) => snapshotId,
  attachment: ({ volumeId, nodeId }) => `of ${volumeId} to ${nodeId}`,
  staging: ({ volumeId, stagingPath }) => `of ${volumeId} at ${stagingPath}`,
  mount: ({ volumeId, targetPath }) => `of ${volumeId} at ${targetPath}`,
}

export type Effect = Omit<RemoteEffect, 'node' | 'isAdopted'>

function effect<K extends Kind>(kind: K, request: Undoing[K]): Effect {
  const { write } = MESSAGES[UNDO[kind]].request as { write(request: Undoing[K]): unknown }
  return { kind, name: NAMES[kind](request), request: JSON.stringify(write(request)) }
}

/** A call that fails may have got halfway, so these count from when it is sent. */
export const ONCE_SENT: { [R in Rpc]?: (request: CsiRequest<R>) => Effect } = {
  ControllerPublishVolume: (request) => effect('attachment', request),
  NodeStageVolume: (request) => effect('staging', request),
  NodePublishVolume: (request) => effect('mount', request),
}

export const ONCE_ANSWERED: { [R in Rpc]?: (request: CsiRequest<R>, response: CsiResponse<R>) => Effect } = {
  CreateVolume: ({ secrets }, { id }) => effect('volume', { volumeId: id, secrets }),
  CreateSnapshot: ({ secrets }, { id }) => effect('snapshot', { snapshotId: id, secrets }),
}

export function undoneBy(rpc: Rpc, request: CsiRequest<Rpc>): Effect | undefined {
  const kind = (Object.keys(UNDO) as Kind[]).find((one) => UNDO[one] === rpc)
  return kind && effect(kind, request as Undoing[Kind])
}

export function undoingOf({ kind, request }: Effect): { rpc: Rpc; request: CsiRequest<Rpc> } {
  return { rpc: UNDO[kind], request: MESSAGES[UNDO[kind]].request.read(JSON.parse(request)) }
}

export const keyOf = ({ kind, name }: Pick<Effect, 'kind' | 'name'>): string => `${kind} ${name}`
