// Reads and validates policies, and the specs of namespaces, pools and variables. Each throws an `InputError` or a `Refusal`.
import type { NamespaceRequest } from '../../cluster/acl/namespaces.ts'
import { parseRules } from '../../domain/acl/parse-rules.ts'
import { DEFAULT_NAMESPACE } from '../../domain/acl/records.ts'
import { namespaceFaults } from '../../domain/acl/validate.ts'
import { impliedPool, requireValidPool } from '../../domain/nodes/pool.ts'
import { contentFault } from '../../domain/variables/checks.ts'
import type { VariableName } from '../../domain/variables/variable.ts'
import { Budget } from '../../lang/budget.ts'
import type { HclItem } from '../../lang/hcl/ast.ts'
import { foldKey } from '../../lang/hcl/outline.ts'
import { parseHcl } from '../../lang/hcl/parse.ts'
import * as hcl from '../../lang/hcl/values.ts'
import { contentOf, soleBlock, type Schema } from '../../lang/hcl2/body.ts'
import { parseHcl2 } from '../../lang/hcl2/parse.ts'
import { readVariableSpec } from '../../world/scenario/variable-spec.ts'
import type { Source } from './source.ts'

const POOL_FILE: Schema = { attributes: [], blocks: new Map([['node_pool', true]]) }
const POOL: Schema = {
  attributes: ['description', 'node_identity_ttl'],
  blocks: new Map(Object.entries({ meta: false, scheduler_config: false })),
}

/** The parser's own error has a line, which Nomad's refusal lacks. */
export function readPolicy({ text }: Source): void {
  parseHcl(text)
  parseRules(text)
}

/** What only Nomad Enterprise takes is left out. */
export function readNamespaceSpec({ text }: Source): NamespaceRequest {
  const items = parseHcl(text)
  const named = (all: HclItem[], name: string): hcl.Field[] =>
    all.filter(({ keys: [key = ''] }) => foldKey(key) === foldKey(name)).map(({ value }) => ({ name, value }))
  const textOf = (name: string): string => named(items, name).map(hcl.convertedText).at(-1) ?? ''
  const limits = named(items, 'capabilities').flatMap(({ value }) => (value.kind === 'object' ? value.items : []))
  const list = (name: string): string[] =>
    named(limits, name).flatMap((field) =>
      field.value.kind === 'list' ? hcl.elementsOf(field).map(hcl.convertedText) : [],
    )
  const namespace = {
    name: textOf('name'),
    description: textOf('description'),
    capabilities: {
      EnabledTaskDrivers: list('enabled_task_drivers'),
      DisabledTaskDrivers: list('disabled_task_drivers'),
      EnabledNetworkModes: list('enabled_network_modes'),
      DisabledNetworkModes: list('disabled_network_modes'),
    },
  }
  const [fault] = namespaceFaults({ meta: null, ...namespace }, [])
  if (fault) throw fault
  return namespace
}

/** Gives the pool's name. */
export function readPoolSpec({ file, text }: Source): string {
  const block = soleBlock(contentOf(parseHcl2({ name: file, text }, new Budget('the pool')), POOL_FILE).blocks)
  if (block) contentOf(block.body, POOL)
  const name = block?.labels[0]?.text ?? ''
  requireValidPool(impliedPool(name))
  return name
}

/** Nothing for a spec without a path, which the command line then gives. */
export function readVariableName({ file, text }: Source): VariableName[] {
  const { path, namespace, items = {} } = readVariableSpec(text.trimStart().startsWith('{') ? `${file}.json` : '', text)
  if (!path) return []
  const fault = contentFault({ path, items })
  if (fault) throw fault
  return [{ path, namespace: namespace || DEFAULT_NAMESPACE }]
}
