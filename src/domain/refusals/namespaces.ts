import { goQuote } from '../../lang/go-text.ts'
import { combined, Refusal } from '../refusal.ts'
import { NAME_ADVICE } from './acl.ts'

const LIST_ADVICE = '`nomad namespace list` shows the namespaces that exist.'

export const invalidNamespace = (name: string, faults: Refusal[]): Refusal =>
  combined(faults).prefixed(`Invalid namespace ${goQuote(name)}: `)

export const badNamespaceName = (name: string, pattern: RegExp): Refusal =>
  new Refusal(500, `invalid name ${goQuote(name)}. Must match regex ${pattern.source}`, NAME_ADVICE)

const LICENSED_FEATURES = {
  'node pool': 'Node Pools Governance',
  vault: 'Multi-Cluster Vault',
  consul: 'Multi-Cluster Consul',
}
export type LicensedConfiguration = keyof typeof LICENSED_FEATURES

export const unlicensed = (configuration: LicensedConfiguration): Refusal =>
  new Refusal(
    500,
    `invalid ${configuration} configuration: ${LICENSED_FEATURES[configuration]} is unlicensed.`,
    `Only Nomad Enterprise takes a ${configuration} configuration. Leave it out.`,
  )

export const unknownQuota = (name: string, quota: string): Refusal =>
  new Refusal(
    500,
    `namespace ${goQuote(name)} using non-existent quota ${goQuote(quota)}`,
    'Only Nomad Enterprise has quotas. Leave Quota out.',
  )

export const namespaceNotFound = (): Refusal => new Refusal(404, 'Namespace not found', LIST_ADVICE)

export const noNamespaceToDelete = (): Refusal => new Refusal(500, 'namespace not found', LIST_ADVICE)

export const defaultNamespaceStays = (): Refusal =>
  new Refusal(500, 'can not delete default namespace', 'Every other namespace can be deleted.')

export const namespaceHasJobs = (name: string, region: string): Refusal =>
  new Refusal(500, `namespace ${goQuote(name)} has non-terminal jobs in regions: [${region}]`, 'Stop its jobs first.')

export const namespaceHasVolumes = (name: string, region: string): Refusal =>
  new Refusal(
    500,
    `namespace ${goQuote(name)} has volumes associated with it in regions: [${region}]`,
    'Delete or deregister its volumes first.',
  )

export const namespaceHasVariables = (name: string, region: string): Refusal =>
  new Refusal(
    500,
    `namespace ${goQuote(name)} has variables associated with it in regions: [${region}]`,
    'Delete its variables first.',
  )

export function notAllowedInNamespace(what: string, used: string[], name: string): Refusal {
  const quoted = used.map(goQuote).join(' ')
  const subject = used.length === 1 ? `${what} ${quoted} is` : `${what}s [${quoted}] are`
  return new Refusal(
    500,
    `used ${subject} not allowed in namespace ${goQuote(name)}`,
    `Use another ${what}, or change the Capabilities of the namespace.`,
  )
}
