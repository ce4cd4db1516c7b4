// Most of what is generated is valid, so that a history gets somewhere.
import fc, { type Arbitrary } from 'fast-check'

export const anyOf = fc.constantFrom

/** One of the choices, each as likely as its weight says. */
export function weighted<T>(...choices: [weight: number, Arbitrary<T>][]): Arbitrary<T> {
  return fc.oneof(...choices.map(([weight, arbitrary]) => ({ weight, arbitrary })))
}

export const mostly = <T>(usual: Arbitrary<T>, rare: Arbitrary<T>, weight = 12) => weighted([weight, usual], [1, rare])

export const sometimes = <T>(value: Arbitrary<T>, weight = 3) =>
  mostly<T | undefined>(fc.constant(undefined), value, weight)

export const few = <T>(item: Arbitrary<T>) => mostly<T[]>(fc.tuple(item), fc.array(item, { maxLength: 3 }), 3)

/** A request line such as `GET /v1/volume/csi/$`, with a choice in place of the `$`. */
export const line = (template: string, name: Arbitrary<string>) =>
  name.map((chosen) => template.replace('$', encodeURI(chosen)))
