/** The path to a value, written `Parameters.tier`, `Parameters["a-b"]` or, as a JSON pointer, `"/Parameters/tier"`. */
export interface Selector {
  path: string[]
  /** How errors name it. */
  text: string
}

export type Operator = 'equals' | 'contains' | 'matches' | 'empty' | 'nil'

export interface Comparison {
  kind: 'comparison'
  selector: Selector
  operator: Operator
  negated: boolean
  /** Stays text until it meets a field, whose type says how to read it. */
  operand: string
}

/** `as x` names a list's items but a map's keys; `as k, v` names both, and `_` leaves one out. */
export type Binding = { single: string } | { key?: string; value?: string }

export interface Quantifier {
  kind: 'any' | 'all'
  selector: Selector
  binding: Binding
  body: Expression
}

export type Expression =
  Comparison | Quantifier | { kind: 'not'; operand: Expression } | { kind: 'and' | 'or'; operands: Expression[] }
