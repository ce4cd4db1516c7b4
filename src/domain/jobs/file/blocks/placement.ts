import { asNumber } from '../../../../lang/hcl2/types.ts'
import {
  block,
  bool,
  integer,
  label,
  many,
  named,
  optional,
  orNull,
  string,
  type Field,
  type Struct,
} from '../schema.ts'

/** `regexp = "x"` is short for that operator and value. Of several, the last in this order wins. */
const SHORT_FORMS = ['version', 'semver', 'regexp', 'set_contains_any', 'set_contains_all', 'set_contains']

const comparison = {
  LTarget: named('attribute', optional(string)),
  Operand: named('operator', optional(string)),
  RTarget: named('value', optional(string)),
  ...Object.fromEntries(SHORT_FORMS.map((name) => [name, optional(string)])),
}

function resolveShortForms(struct: Struct, forms: string[]): void {
  const form = forms.findLast((name) => struct[name])
  struct.LTarget ??= ''
  struct.Operand = form ?? (struct.Operand || '=')
  struct.RTarget = struct[form ?? 'RTarget'] ?? ''
}

const constraint = block(
  {
    ...comparison,
    distinct_hosts: optional(bool),
    distinct_property: optional(string),
    is_set: optional(string),
    is_not_set: optional(string),
  },
  {
    // Nomad accepts `is_set`, `is_not_set`, `set_contains_any` and `set_contains_all` as arguments, and ignores them.
    finish(struct) {
      const { distinct_hosts: hosts, distinct_property: property } = struct
      resolveShortForms(
        struct,
        SHORT_FORMS.filter((name) => !name.startsWith('set_contains_')),
      )
      if (hosts !== null) Object.assign(struct, { Operand: 'distinct_hosts', RTarget: String(hosts) })
      if (property) Object.assign(struct, { Operand: 'distinct_property', LTarget: property })
    },
  },
)

/** Nomad cuts an affinity's weight down to eight bits without a word: 300 becomes 44. */
const cutWeight: Field = {
  kind: 'argument',
  read: orNull((value) => {
    const { numerator, denominator } = asNumber(value)
    return Number(BigInt.asIntN(8, numerator / denominator))
  }),
  unset: null,
  usual: 50,
}

const affinity = block(
  { ...comparison, Weight: cutWeight },
  { finish: (struct) => resolveShortForms(struct, SHORT_FORMS) },
)

const spread = block({
  Attribute: string,
  SpreadTarget: many('target', block({ Percent: integer(8, false), Value: label })),
  Weight: optional(integer(8, true), 50),
})

export const placement = { Affinities: many('affinity', affinity), Constraints: many('constraint', constraint) }
export const spreads = many('spread', spread)
