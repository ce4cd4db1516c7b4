// Why the rules of a policy are not valid. Nomad quotes the rule at fault as Go prints a struct.
import { goQuote } from '../../lang/go-text.ts'
import type { HclError } from '../../lang/hcl/ast.ts'
import { unknownName } from '../../lang/suggest.ts'
import type { NamespaceRule } from '../acl/rules.ts'
import { Refusal } from '../refusal.ts'

type Rule = Partial<NamespaceRule> & { Policy: string }

// Nomad prints a memory address here, which differs from run to run.
const SOME_ADDRESS = '0xc000000000'

function invalid(text: string, hint: string): Refusal {
  return new Refusal(400, `failed to parse rules: ${text}`, hint)
}

function inGoSyntax(kind: string, { Name, Policy, Capabilities, Variables }: Rule): string {
  const type = kind.replace(/(?:^| )(\w)/g, (_, initial: string) => initial.toUpperCase())
  const list = Capabilities ? `{${Capabilities.map(goQuote).join(', ')}}` : '(nil)'
  const fields = [
    Name !== undefined && `Name:${goQuote(Name)}`,
    `Policy:${goQuote(Policy)}`,
    Capabilities !== undefined && `Capabilities:[]string${list}`,
    Variables !== undefined && `Variables:(*acl.VariablesPolicy)(${Variables ? SOME_ADDRESS : 'nil'})`,
  ]
  return `&acl.${type}Policy{${fields.filter(Boolean).join(', ')}}`
}

export function syntax(error: HclError, rules: string): Refusal {
  const hint = rules.startsWith('\uFEFF')
    ? 'The rules start with a byte order mark, which Nomad does not accept. Save the file as UTF-8 without one.'
    : `Mend the rules at line ${error.at.line}, column ${error.at.column}: ${error.reason}.`
  return invalid(`Failed to parse ACL Policy: ${error.message}`, hint)
}

export function noKnownBlock(rules: string, blocks: string[]): Refusal {
  return invalid(`Invalid policy: ${rules}`, `The rules need at least one of these blocks: ${blocks.join(', ')}.`)
}

export function extraKeys(keys: string[], blocks: string[]): Refusal {
  const unknown = keys.find((key) => !blocks.includes(key.toLowerCase()))
  const hint =
    unknown === undefined
      ? `A policy may hold only one ${keys[0]} block. Remove the others.`
      : `Remove or rename the ${unknownName('block or surplus label', unknown, blocks)}.`
  return invalid(`Invalid or duplicate policy keys: ${keys.join(', ')}`, hint)
}

export function badLabel(kind: string, rule: Rule): Refusal {
  const text = kind === 'node pool' ? ` '${rule.Name}'` : `: ${inGoSyntax(kind, rule)}`
  const hint = `Give the block a label of 1 to 128 letters, digits, - and *, as in: ${kind.replace(' ', '_')} "prod-*" { … }.`
  return invalid(`Invalid ${kind} name${text}`, hint)
}

export function badLevel(kind: string, rule: Rule, levels: string[]): Refusal {
  const text = kind === 'node pool' ? ` '${rule.Policy}' for '${rule.Name}'` : `: ${inGoSyntax(kind, rule)}`
  return invalid(
    `Invalid ${kind} policy${text}`,
    `The ${kind} block has an ${unknownName('policy', rule.Policy, levels)}.`,
  )
}

export function badCapability(kind: string, rule: Rule, capability: string, known: string[]): Refusal {
  const where = kind === 'node pool' ? ` for '${rule.Name}'` : `: ${inGoSyntax(kind, rule)}`
  return invalid(
    `Invalid ${kind} capability '${capability}'${rule.Name === undefined ? '' : where}`,
    `The ${kind} block has an ${unknownName('capability', capability, known)}.`,
  )
}

export function noVariablePaths(namespace: string): Refusal {
  return invalid(
    `Invalid variable policy: no variable paths in namespace ${namespace}`,
    'Put a block such as path "app/*" { capabilities = ["read"] } in the variables block, or remove it.',
  )
}

export function emptyVariablePath(namespace: string): Refusal {
  return invalid(
    `Invalid missing variable path in namespace ${namespace}`,
    'Give each path block a label, such as "app/*".',
  )
}

export function absoluteVariablePath(path: string, namespace: string): Refusal {
  return invalid(
    `Invalid variable path ${goQuote(path)} in namespace ${namespace}: cannot start with a leading '/'\``,
    'Remove the slash at the start of the path.',
  )
}

export function badVariableCapability(capability: string, namespace: string, known: string[]): Refusal {
  return invalid(
    `Invalid variable capability '${capability}' in namespace ${namespace}`,
    `A path block has an ${unknownName('capability', capability, known)}.`,
  )
}
