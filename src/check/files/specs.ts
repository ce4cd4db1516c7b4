// The specs of `nomad namespace apply` and `nomad node pool apply`. Each reader throws an `InputError`.
import type { NamespaceRequest } from '../../cluster/acl/namespaces.ts'
import type { Draft } from '../../domain/acl/records.ts'
import { impliedPool, type NodePool } from '../../domain/nodes/pool.ts'
import { Budget } from '../../lang/budget.ts'
import type { HclItem } from '../../lang/hcl/ast.ts'
import { foldKey } from '../../lang/hcl/outline.ts'
import { parseHcl } from '../../lang/hcl/parse.ts'
import * as hcl from '../../lang/hcl/values.ts'
import { contentOf, soleBlock, type Schema } from '../../lang/hcl2/body.ts'
import { parseHcl2 } from '../../lang/hcl2/parse.ts'
import type { Source } from './source.ts'

const POOL_FILE: Schema = { attributes: [], blocks: new Map([['node_pool', true]]) }
const POOL: Schema = {
  attributes: ['description', 'node_identity_ttl'],
  blocks: new Map(Object.entries({ meta: false, scheduler_config: false })),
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
  return {
    name: textOf('name'),
    description: textOf('description'),
    capabilities: {
      EnabledTaskDrivers: list('enabled_task_drivers'),
      DisabledTaskDrivers: list('disabled_task_drivers'),
      EnabledNetworkModes: list('enabled_network_modes'),
      DisabledNetworkModes: list('disabled_network_modes'),
    },
  }
}

export function readPoolSpec({ file, text }: Source): Draft<NodePool> {
  const block = soleBlock(contentOf(parseHcl2({ name: file, text }, new Budget('the pool')), POOL_FILE).blocks)
  if (block) contentOf(block.body, POOL)
  return impliedPool(block?.labels[0]?.text ?? '')
}
