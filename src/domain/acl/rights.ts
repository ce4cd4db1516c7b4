// The rights that a request may need, and the HCL that grants them.
import { allowsIn, allowsLevel, allowsSomewhere, type Area, type ByLabel, type Grants, type Level } from './grants.ts'
import { allowsOnVariable, type VariableRight, type VariableRule } from './variables.ts'

/** Any one of the capabilities for a namespace, host volume or node pool, the narrowest first. With none listed, any will do. */
export interface CapabilityRight {
  block: 'namespace' | 'host_volume' | 'node_pool'
  label: string
  anyOf: readonly string[]
  /** With the label `*`: the request named none, so the right in any one is all that it wants. */
  anywhere?: boolean
}

export interface LevelRight {
  block: Area
  level: Level
}

export type Right = CapabilityRight | LevelRight | VariableRight

export interface LabelledClause {
  block: CapabilityRight['block']
  label: string
  capabilities: readonly string[]
  /** Of a namespace. */
  variables?: readonly VariableRule[]
}

/** One block of a policy. */
export type Clause = LevelRight | LabelledClause

/** In place of a namespace's name. As on Nomad, a right in it is held if it is held in any namespace. */
export const ALL_NAMESPACES = '*'

// This capability is enough where any capability will do, and shows nothing but the names of volumes.
const MILDEST_CAPABILITY = 'csi-list-volume'

export function isGranted(grants: Grants, right: Right): boolean {
  if ('level' in right) return allowsLevel(grants, right.block, right.level)
  if (right.block === 'variables') return allowsOnVariable(grants.variables, right)
  const { block, label, anyOf } = right
  const isAnywhere = right.anywhere || (block === 'namespace' && label === ALL_NAMESPACES)
  const byLabel = grantsOf(grants, block)
  return isAnywhere ? allowsSomewhere(byLabel, anyOf) : allowsIn(byLabel, label, anyOf)
}

export function grantsOf({ namespaces, hostVolumes, nodePools }: Grants, block: CapabilityRight['block']): ByLabel {
  return block === 'namespace' ? namespaces : block === 'host_volume' ? hostVolumes : nodePools
}

/** The capability that grants the right and least besides. */
export function narrowest({ anyOf }: CapabilityRight): string {
  return anyOf.find((capability) => capability !== 'submit-job') ?? anyOf[0] ?? MILDEST_CAPABILITY
}

export function clauseOnOneLine(clause: Clause): string {
  return linesOf(clause)
    .map((line) => line.trim())
    .join(' ')
    .replaceAll('[ ', '[')
    .replaceAll(', ]', ']')
}

/** A policy with one right a line, so that each can be read, reviewed and removed by itself. */
export function policyOf(clauses: readonly Clause[]): string {
  return clauses.map((clause) => `${linesOf(clause).join('\n')}\n`).join('\n')
}

function linesOf(clause: Clause): string[] {
  if ('level' in clause) return blockLines(clause.block, [`policy = "${clause.level}"`])
  const { block, label, capabilities, variables = [] } = clause
  const paths = variables.flatMap((rule) => blockLines(`path "${rule.path}"`, capabilityLines(rule.capabilities)))
  return blockLines(`${block} ${JSON.stringify(label)}`, [
    ...(capabilities.length > 0 ? capabilityLines(capabilities) : []),
    ...(paths.length > 0 ? blockLines('variables', paths) : []),
  ])
}

function blockLines(head: string, body: string[]): string[] {
  return [`${head} {`, ...body.map((line) => `  ${line}`), '}']
}

function capabilityLines(capabilities: readonly string[]): string[] {
  return ['capabilities = [', ...capabilities.map((capability) => `  "${capability}",`), ']']
}
