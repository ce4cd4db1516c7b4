import { sizedInt, string, struct, type Of } from '../../../lang/shape/shape.ts'
import { blocks, unsetAs } from './fields.ts'

const comparison = { LTarget: string, Operand: string, RTarget: string }
const weight = unsetAs(sizedInt(8, true), 50)

export const constraint = struct('api.Constraint', comparison)
export type Constraint = Of<typeof constraint>

export const affinity = struct('api.Affinity', { ...comparison, Weight: weight })
export type Affinity = Of<typeof affinity>

export const spread = struct('api.Spread', {
  Attribute: string,
  Weight: weight,
  SpreadTarget: blocks(struct('api.SpreadTarget', { Value: string, Percent: sizedInt(8, false) })),
})
export type Spread = Of<typeof spread>

/** As Nomad names a constraint in a placement failure. */
export function constraintText({ LTarget, Operand, RTarget }: Constraint): string {
  return `${LTarget} ${Operand} ${RTarget}`
}
