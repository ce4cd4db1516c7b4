// What makes a policy, role or namespace invalid. Each check gives every fault, in Nomad's order.
import { asRefusal, type Refusal } from '../refusal.ts'
import * as refuse from '../refusals/acl.ts'
import { badNamespaceName, unlicensed, type LicensedConfiguration } from '../refusals/namespaces.ts'
import { parseRules } from './parse-rules.ts'
import type { Draft, Namespace, Policy, Role, Workload } from './records.ts'

const NAME = /^[a-zA-Z0-9-]{1,128}$/
const LONGEST_DESCRIPTION = 256

export function isValidName(name: string): boolean {
  return NAME.test(name)
}

/** Keeps the faults of a list in which each check that passed left `false`. */
export function faultsAmong(...checks: (Refusal | false)[]): Refusal[] {
  return checks.filter((fault) => fault !== false)
}

export function policyFaults({ name, description, rules, workload }: Draft<Policy>): Refusal[] {
  return faultsAmong(
    !isValidName(name) && refuse.badName(name),
    rulesFault(rules),
    descriptionFault(description),
    ...(workload ? workloadFaults(workload) : []),
  )
}

export function roleFaults({ name, description, policies }: Draft<Role>): Refusal[] {
  return faultsAmong(
    !isValidName(name) && refuse.badName(name),
    descriptionFault(description),
    policies.length === 0 && refuse.roleWithoutPolicies(),
  )
}

export function namespaceFaults({ name, description }: Draft<Namespace>, licensed: LicensedConfiguration[]): Refusal[] {
  return faultsAmong(
    !isValidName(name) && badNamespaceName(name, NAME),
    descriptionFault(description),
    ...licensed.map(unlicensed),
  )
}

function descriptionFault(description: string): Refusal | false {
  return Buffer.byteLength(description) > LONGEST_DESCRIPTION && refuse.longDescription(LONGEST_DESCRIPTION)
}

function rulesFault(rules: string): Refusal | false {
  try {
    parseRules(rules)
    return false
  } catch (error) {
    return asRefusal(error)
  }
}

function workloadFaults({ namespace, jobId, group, task }: Workload): Refusal[] {
  return faultsAmong(
    jobId !== '' && namespace === '' && refuse.workloadGap('namespace', 'job ID'),
    group !== '' && jobId === '' && refuse.workloadGap('job ID', 'group'),
    task !== '' && group === '' && refuse.workloadGap('group', 'task'),
  )
}
