import { DEFAULT_DATACENTER, type Node } from '../../domain/nodes/node.ts'
import type { NodeWrite } from '../../cluster/nodes/evaluate.ts'
import { anything, bool, int, nullable, slice, string, struct, type Of } from '../../lang/shape/shape.ts'
import { zeroOf } from '../../lang/shape/types.ts'
import { RPC_ADDRESS } from '../agent.ts'

export const nodeWriteShape = struct('structs.NodeDrainUpdateResponse', {
  EvalCreateIndex: int,
  EvalIDs: slice(string),
  Index: int,
  NodeModifyIndex: int,
})

export function nodeWriteReply({ evalIndex, evalIds, index }: NodeWrite): Of<typeof nodeWriteShape> {
  const EvalIDs = evalIds.length > 0 ? evalIds : null
  return { EvalCreateIndex: evalIndex, EvalIDs, Index: index, NodeModifyIndex: index }
}

export function eligibilityReply(write: NodeWrite): Of<typeof nodeWriteShape> {
  return { ...nodeWriteReply(write), NodeModifyIndex: 0 }
}

/** Nomad answers a purge and an evaluation in the form of a heartbeat, with most of it left empty. */
export const nodePurgeShape = struct('structs.NodeUpdateResponse', {
  ...nodeWriteShape.fields,
  Features: int,
  HeartbeatTTL: int,
  KnownLeader: bool,
  LastContact: int,
  LeaderRPCAddr: string,
  NextToken: string,
  NumNodes: int,
  SchedulingEligibility: string,
  Servers: slice(anything),
  SignedIdentity: nullable(string),
})

export function nodePurgeReply(write: NodeWrite): Of<typeof nodePurgeShape> {
  return { ...zeroOf(nodePurgeShape), ...nodeWriteReply(write) }
}

export function nodeEvaluationReply(write: NodeWrite, node: Node, nodeCount: number): Of<typeof nodePurgeShape> {
  return {
    ...nodePurgeReply(write),
    Index: write.evalIndex,
    LeaderRPCAddr: RPC_ADDRESS,
    NodeModifyIndex: 0,
    NumNodes: nodeCount,
    SchedulingEligibility: node.eligible ? 'eligible' : 'ineligible',
    Servers: [
      { Datacenter: DEFAULT_DATACENTER, RPCAdvertiseAddr: RPC_ADDRESS, RPCMajorVersion: 0, RPCMinorVersion: 0 },
    ],
  }
}
