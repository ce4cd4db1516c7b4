// Checks a policy's rules in the order that Nomad does, and expands the coarse levels into capabilities.
import { HclError } from '../../lang/hcl/ast.ts'
import * as refuse from '../refusals/policy-rules.ts'
import * as vocabularies from './capabilities.ts'
import { BLOCKS, readRules } from './read-rules.ts'
import type { DetailedRule, LabelledRule, NamespaceRule, Rules, VariablePath } from './rules.ts'

const { LEVELS, PLUGIN_LEVELS, VARIABLE_CAPABILITIES } = vocabularies

const KINDS = {
  namespace: vocabularies.NAMESPACE,
  'node pool': vocabularies.NODE_POOL,
  'host volume': vocabularies.HOST_VOLUME,
  operator: vocabularies.OPERATOR,
  sentinel: vocabularies.SENTINEL,
}
type Kind = keyof typeof KINDS

export const LABEL = /^[a-zA-Z0-9*-]{1,128}$/
export const NODE_POOL_LABEL = /^[\w*-]{1,128}$/

/** Throws a `Refusal` with Nomad's text when the rules are not valid. Empty rules are valid, and grant nothing. */
export function parseRules(text: string): Rules {
  const rules = read(text)
  const { Namespaces, NodePools, HostVolumes, Agent, Node, Operator, Sentinel, Quota, Plugin } = rules
  const blocks = [Namespaces, NodePools, HostVolumes, Agent, Node, Operator, Sentinel, Quota, Plugin]
  if (text !== '' && blocks.every((block) => block === null)) throw refuse.noKnownBlock(text, BLOCKS)

  rules.Namespaces &&= rules.Namespaces.map(checkNamespace)
  rules.NodePools &&= rules.NodePools.map((rule) => checkLabelled('node pool', rule, NODE_POOL_LABEL))
  rules.HostVolumes &&= rules.HostVolumes.map((rule) => checkLabelled('host volume', rule, LABEL))
  if (rules.ExtraKeysHCL) throw refuse.extraKeys(rules.ExtraKeysHCL, BLOCKS)
  checkLevel('agent', Agent, LEVELS)
  checkLevel('node', Node, LEVELS)
  rules.Operator &&= checkDetailed('operator', rules.Operator)
  rules.Sentinel &&= checkDetailed('sentinel', rules.Sentinel)
  checkLevel('quota', Quota, LEVELS)
  checkLevel('plugin', Plugin, PLUGIN_LEVELS)
  return rules
}

function read(text: string): Rules {
  try {
    return readRules(text)
  } catch (error) {
    throw error instanceof HclError ? refuse.syntax(error, text) : error
  }
}

function checkLevel(kind: string, rule: { Policy: string } | null, levels: string[]): void {
  if (rule && !levels.includes(rule.Policy)) throw refuse.badLevel(kind, rule, levels)
}

function checkDetailed<Rule extends DetailedRule>(kind: Kind, rule: Rule): Rule {
  if (rule.Policy !== '') checkLevel(kind, rule, LEVELS)
  const known = vocabularies.capabilitiesIn(KINDS[kind])
  const unknown = rule.Capabilities?.find((capability) => !known.includes(capability))
  if (unknown !== undefined) throw refuse.badCapability(kind, rule, unknown, known)
  return { ...rule, Capabilities: vocabularies.expand(KINDS[kind], rule.Policy, rule.Capabilities) }
}

function checkLabelled<Rule extends LabelledRule>(kind: Kind, rule: Rule, label: RegExp): Rule {
  if (!label.test(rule.Name)) throw refuse.badLabel(kind, rule)
  return checkDetailed(kind, rule)
}

function checkNamespace(written: NamespaceRule): NamespaceRule {
  const rule = checkLabelled('namespace', written, LABEL)
  if (!rule.Variables) return rule
  if (!rule.Variables.Paths) throw refuse.noVariablePaths(rule.Name)
  return { ...rule, Variables: { Paths: rule.Variables.Paths.map((path) => checkVariablePath(path, rule.Name)) } }
}

function checkVariablePath(path: VariablePath, namespace: string): VariablePath {
  if (path.PathSpec === '') throw refuse.emptyVariablePath(namespace)
  if (path.PathSpec.startsWith('/')) throw refuse.absoluteVariablePath(path.PathSpec, namespace)
  const written = path.Capabilities ?? []
  const unknown = written.find((capability) => !VARIABLE_CAPABILITIES.includes(capability))
  if (unknown !== undefined) throw refuse.badVariableCapability(unknown, namespace, VARIABLE_CAPABILITIES)

  if (written.includes('deny')) return { ...path, Capabilities: ['deny'] }
  if (written.includes('read') && !written.includes('list')) return { ...path, Capabilities: [...written, 'list'] }
  return path
}
