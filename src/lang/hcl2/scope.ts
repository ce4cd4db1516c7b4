import type { Budget } from '../budget.ts'
import type { Value } from './values.ts'

export interface Parameter<T = unknown> {
  name: string
  /** Converts an argument, or throws an `InputError`. */
  read(value: Value): T
  takesNull?: boolean
}

export interface HclFunction {
  parameters: readonly Parameter[]
  /** For any number of further arguments. */
  rest?: Parameter
  /**
   * The function takes as long for a large argument as for a small one, and so does not pay for its arguments' size.
   */
  isLookup?: boolean
  run(args: unknown[]): Value
}

/** What an expression can see. */
export interface Scope {
  budget: Budget
  /** A scope without functions is for constants: it knows no names but those of its own loops. */
  functions?: ReadonlyMap<string, HclFunction>
  names?: Binding
}

interface Binding {
  name: string
  value: Value
  outer: Binding | undefined
}

export function withName(scope: Scope, name: string, value: Value): Scope {
  return { budget: scope.budget, functions: scope.functions, names: { name, value, outer: scope.names } }
}

export function lookUp({ names }: Scope, name: string): Value | undefined {
  let binding = names
  while (binding && binding.name !== name) binding = binding.outer
  return binding?.value
}
