// Nomad's two words, and the hint that it does not give: who asked, what they lack, and the HCL that grants it.
import { isBeyondOwnNode, type BadToken, type Caller, type Demand } from '../acl/caller.ts'
import { decidingLabel, LABEL_SEPARATOR, variableLabel, type ByLabel, type Grants } from '../acl/grants.ts'
import { ANONYMOUS_POLICY } from '../acl/records.ts'
import { clauseOnOneLine, grantsOf, narrowest, type CapabilityRight, type LevelRight } from '../acl/rights.ts'
import { rulePathFor, type VariableRight } from '../acl/variables.ts'
import { Refusal } from '../refusal.ts'
import { HOME_REGION } from '../region.ts'

const MOST_NAMES = 20

const BAD_TOKEN_HINTS: Record<BadToken, string> = {
  unknown: 'No token has this secret. It may have been deleted, or be an AccessorID in place of a SecretID.',
  malformed: "The token is not a UUID. Pass a token's SecretID, in X-Nomad-Token or as a bearer token.",
  expired: 'The token has expired. Create a new one, or set the clock back with POST /_mock/clock.',
}

const BAD_TOKEN_TEXTS = {
  malformed: 'failed to parse signed token: go-jose/go-jose: compact JWS format must have three parts',
  expired: 'ACL token expired',
}

export function permissionDenied(hint = 'The token lacks a right that this route needs.'): Refusal {
  return new Refusal(403, 'Permission denied', hint)
}

export function denied(caller: Caller, unmet: readonly Demand[]): Refusal {
  if (caller.problem) return permissionDenied(BAD_TOKEN_HINTS[caller.problem])
  const remedies = new Set(unmet.map((demand) => remedy(caller, demand)))
  return permissionDenied([introduce(caller), ...remedies].join(' '))
}

export function managesAnotherRegion(name: string): Refusal {
  return permissionDenied(`This needs a management token of the region "${name}", or of "${HOME_REGION}".`)
}

export function badTokenExplained(
  { problem }: Caller,
  prefixes: Partial<Record<BadToken, string>>,
): Refusal | undefined {
  if (problem === undefined || problem === 'unknown') return undefined
  return new Refusal(500, (prefixes[problem] ?? '') + BAD_TOKEN_TEXTS[problem], BAD_TOKEN_HINTS[problem])
}

function introduce({ token, policies, missingPolicies }: Caller): string {
  if (!token) {
    const state = missingPolicies.length > 0 ? ', and there is no such policy' : ''
    return `The request has no token, so it has the rights of the policy "${ANONYMOUS_POLICY}"${state}.`
  }
  const names = policies
    .slice(0, MOST_NAMES)
    .map((name) => `"${name}"${missingPolicies.includes(name) ? ' (which does not exist)' : ''}`)
  if (policies.length > MOST_NAMES) names.push(`${policies.length - MOST_NAMES} more`)
  const held = names.length > 0 ? `the ${names.length === 1 ? 'policy' : 'policies'} ${names.join(', ')}` : 'no policy'
  return `The token ${token.name ? `"${token.name}"` : token.accessor} has ${held}.`
}

function remedy(caller: Caller, demand: Demand): string {
  const { grants, token } = caller
  if (typeof demand === 'string') return `This needs a ${demand === 'management' ? 'management' : 'valid'} token.`
  if ('node' in demand) return `It may act only for the node "${token?.node}", not for "${demand.node}".`
  if (isBeyondOwnNode(caller, demand)) return `It may act only for the node "${token?.node}", and a job spans nodes.`
  if (demand.block === 'variables') return variableRemedy(grants, demand)
  return 'level' in demand ? levelRemedy(grants, demand) : capabilityRemedy(grants, demand)
}

function levelRemedy({ levels }: Grants, right: LevelRight): string {
  const { block, level } = right
  const held = levels[block]
  const lack = `It lacks ${block} ${level}`
  if (held === undefined) return `${lack}. Add: ${clauseOnOneLine(right)}`
  if (held === 'deny') return `${lack}, and a deny beats any grant. Replace it with: ${clauseOnOneLine(right)}`
  const oddity =
    held === 'write' ? `, since on Nomad ${block} "write" allows nothing and displaces the other levels` : ''
  return `${lack}${oddity}. Replace "${held}" with: ${clauseOnOneLine(right)}`
}

function capabilityRemedy(grants: Grants, right: CapabilityRight): string {
  const { block, label, anyOf } = right
  const byLabel = grantsOf(grants, block)
  const wanted = anyOf.length > 0 ? anyOf.join(' or ') : 'any capability'
  const lack = `It lacks ${wanted} in ${block} "${label}"`
  // A new block with a closer label would displace the one that decides now, and take its rights away.
  const deciding = decidingLabel(byLabel, label) ?? label
  const clause = (name: string): string => clauseOnOneLine({ block, label: name, capabilities: [narrowest(right)] })

  if (!byLabel.get(deciding)?.has('deny')) {
    return `${lack}${deciding === label ? '' : `, for which the block "${deciding}" decides`}. Add: ${clause(deciding)}`
  }
  if (deciding !== label) return `${lack}, which the block "${deciding}" denies. Add: ${clause(label)}`
  return `${lack}, and a deny beats any grant. Replace it with: ${clause(label)}`
}

/** A new block, or a closer rule, displaces the one that decides now. So the remedy repeats what that one grants. */
function variableRemedy({ namespaces, variables }: Grants, right: VariableRight): string {
  const { namespace, path, capability, byAnyRule } = right
  const grantedBy = (byLabel: ByLabel, label = ''): string[] =>
    [...(byLabel.get(label) ?? [])].filter((held) => held !== 'deny')
  const rule = decidingLabel(variables, variableLabel(namespace, path))
  const clause = clauseOnOneLine({
    block: 'namespace',
    label: namespace,
    capabilities: namespaces.has(namespace) ? [] : grantedBy(namespaces, decidingLabel(namespaces, namespace)),
    variables: [{ path: rulePathFor(path), capabilities: [...new Set([...grantedBy(variables, rule), capability])] }],
  })
  if (byAnyRule) return `A search needs a variables rule under the very name "${namespace}". Add: ${clause}`
  const why = rule
    ? `for which the rule "${rule.split(LABEL_SEPARATOR)[1]}" decides`
    : 'which only a variables rule grants'
  return `It lacks ${capability} on the variable "${path}" in namespace "${namespace}", ${why}. Add: ${clause}`
}
