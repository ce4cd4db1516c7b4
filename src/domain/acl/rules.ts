// A policy's rules once parsed. This is also what a policy's `RulesJSON` shows.
import { described, nullable, slice, string, struct, type Of } from '../../lang/shape/shape.ts'

const level = { Policy: string }
const detailed = { ...level, Capabilities: slice(string) }
const labelled = { ...detailed, Name: string }

const variablePath = struct('acl.VariablesPathPolicy', { PathSpec: string, Capabilities: slice(string) })
const variables = struct('acl.VariablesPolicy', { Paths: slice(variablePath) })
const namespaceRule = struct('acl.NamespacePolicy', { ...labelled, Variables: nullable(variables) })
const hostVolumeRule = struct('acl.HostVolumePolicy', labelled)
const operatorRule = struct('acl.OperatorPolicy', detailed)

export const rulesShape = struct('acl.Policy', {
  Namespaces: slice(namespaceRule),
  HostVolumes: slice(hostVolumeRule),
  NodePools: slice(struct('acl.NodePoolPolicy', labelled)),
  Agent: nullable(struct('acl.AgentPolicy', level)),
  Node: nullable(struct('acl.NodePolicy', level)),
  Operator: nullable(operatorRule),
  Sentinel: nullable(struct('acl.SentinelPolicy', detailed)),
  Quota: nullable(struct('acl.QuotaPolicy', level)),
  Plugin: nullable(struct('acl.PluginPolicy', level)),
  ExtraKeysHCL: described(slice(string), 'Keys that belong to no block. Null in every policy that was accepted.'),
  Raw: described(string, 'The rules as they were written.'),
})

export type Rules = Of<typeof rulesShape>
export type NamespaceRule = Of<typeof namespaceRule>
export type LabelledRule = Of<typeof hostVolumeRule>
export type DetailedRule = Of<typeof operatorRule>
export type VariablePath = Of<typeof variablePath>
