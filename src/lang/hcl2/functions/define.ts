// The words in which a function states its parameters. A function refuses by throwing an `InputError`.
import { InputError } from '../../input-error.ts'
import { wholeBetween, type HclNumber } from '../numbers.ts'
import type { HclFunction, Parameter } from '../scope.ts'
import { asNumber, asSequence, asString, kindOf } from '../types.ts'
import { isMapping, isSequence, sequence, type Mapping, type Sequence, type Value } from '../values.ts'

export type Functions = Record<string, HclFunction>

type Arguments<P extends readonly Parameter[]> = { [K in keyof P]: P[K] extends Parameter<infer T> ? T : never }

/** Each argument has been through its parameter's `read`, and so is of that type. */
type Run = (...args: unknown[]) => Value

export function fixed<const P extends readonly Parameter[]>(
  parameters: P,
  run: (...args: Arguments<P>) => Value,
): HclFunction {
  return { parameters, run: (args) => (run as Run)(...args) }
}

/** `run` gets the further arguments first, as one list. */
export function variadic<const P extends readonly Parameter[], Rest>(
  parameters: P,
  rest: Parameter<Rest>,
  run: (rest: Rest[], ...args: Arguments<P>) => Value,
): HclFunction {
  const count = parameters.length
  return { parameters, rest, run: (args) => (run as Run)(args.slice(count), ...args.slice(0, count)) }
}

export function fail(problem: string): never {
  throw new InputError(problem)
}

export const anyValue = (name: string): Parameter<Value> => ({ name, read: (value) => value })
export const anyOrNull = (name: string): Parameter<Value> => ({ ...anyValue(name), takesNull: true })
export const text = (name: string): Parameter<string> => ({ name, read: asString })
export const number = (name: string): Parameter<HclNumber> => ({ name, read: asNumber })

export const whole = (name: string): Parameter<number> => ({
  name,
  read: (value) => Number(wholeBetween(asNumber(value), -(2n ** 63n), 2n ** 63n - 1n)),
})

export const texts = (name: string): Parameter<string[]> => ({
  name,
  read: (value) => asSequence(value, 'list', 'string').items.map(asString),
})

/** The collection's items are converted to one type. */
export const uniform = (name: string, kind: 'list' | 'set'): Parameter<readonly Value[]> => ({
  name,
  read: (value) => asSequence(value, kind, 'any').items,
})

export const anySequence = (name: string): Parameter<Sequence> => ({
  name,
  read: (value) => (isSequence(value) ? value : fail(`must be a list, tuple or set, not ${kindOf(value)}`)),
})

export const ordered = (name: string): Parameter<Sequence> => ({
  name,
  read: (value) =>
    isSequence(value) && value.kind !== 'set' ? value : fail(`must be a list or tuple, not ${kindOf(value)}`),
})

export const keyed = (name: string): Parameter<Mapping> => ({
  name,
  read: (value) => (isMapping(value) ? value : fail('must have map or object type')),
})

export function listOf(items: readonly Value[]): Sequence {
  return sequence('list', items)
}
