import { headOf, type ScopedBlock } from '../../../../lang/hcl2/body.ts'
import { Diagnostic } from '../../../../lang/hcl2/diagnostic.ts'
import {
  block,
  bool,
  constant,
  freeForm,
  int,
  label,
  many,
  one,
  optional,
  required,
  string,
  type Struct,
} from '../schema.ts'

const fields = {
  CreateIndex: constant(0),
  Enabled: optional(bool),
  ID: constant(''),
  Max: optional(int),
  Min: optional(int),
  ModifyIndex: constant(0),
  Namespace: constant(''),
  Policy: freeForm,
  Target: constant(null),
  Type: string,
}

function settleType(policy: Struct, type: string, written: ScopedBlock): void {
  policy.Type ||= type
  if (policy.Type !== type)
    throw new Diagnostic(headOf(written), 'Invalid scaling type', `This policy's type must be "${type}".`)
}

export const groupScaling = one(
  block(
    { ...fields, Enabled: optional(bool, true), Max: required(optional(int)) },
    { finish: (policy, written) => settleType(policy, 'horizontal', written) },
  ),
)

export const taskScaling = many(
  'scaling',
  block(
    { ...fields, resource: label },
    {
      finish(policy, written) {
        const { resource } = policy
        if (resource !== 'cpu' && resource !== 'mem') {
          const detail = 'scaling policy name must be "cpu" or "mem"'
          throw new Diagnostic(written.labels[0]?.range, 'Invalid scaling policy name', detail)
        }
        settleType(policy, `vertical_${resource}`, written)
      },
    },
  ),
)
