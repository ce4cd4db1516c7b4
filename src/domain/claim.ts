export interface Claim {
  allocationId: string
  nodeId: string
  mode: 'read' | 'write'
}
