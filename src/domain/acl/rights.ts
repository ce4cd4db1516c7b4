// The rights that a request may need, and the HCL that grants them.
import { allowsIn, allowsLevel, allowsSomewhere, type Area, type ByLabel, type Grants, type Level } from './grants.ts'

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

export type Right = CapabilityRight | LevelRight

/** One block of a policy. */
export type Clause = LevelRight | { block: CapabilityRight['block']; label: string; capabilities: readonly string[] }

/** In place of a namespace's name. As on Nomad, a right in it is held if it is held in any namespace. */
export const ALL_NAMESPACES = '*'

// It is enough where any capability will do, and shows nothing but the names of volumes.
const MILDEST_CAPABILITY = 'csi-list-volume'

export function isGranted(grants: Grants, right: Right): boolean {
  if ('level' in right) return allowsLevel(grants, right.block, right.level)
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
  if ('level' in clause) return `${clause.block} { policy = "${clause.level}" }`
  const capabilities = clause.capabilities.map((capability) => `"${capability}"`).join(', ')
  return `${clause.block} ${JSON.stringify(clause.label)} { capabilities = [${capabilities}] }`
}

/** A policy with one right a line, so that each can be read, reviewed and removed by itself. */
export function policyOf(clauses: readonly Clause[]): string {
  const blocks = clauses.map((clause) => {
    if ('level' in clause) return `${clause.block} {\n  policy = "${clause.level}"\n}\n`
    const lines = clause.capabilities.map((capability) => `    "${capability}",\n`).join('')
    return `${clause.block} ${JSON.stringify(clause.label)} {\n  capabilities = [\n${lines}  ]\n}\n`
  })
  return blocks.join('\n')
}
