// What a check can be told, beside what shapes its worlds.
import { InputError } from '../lang/input-error.ts'
import { check } from '../lang/shape/check.ts'
import { bool, converted, list, object, optional, string, type Of } from '../lang/shape/shape.ts'
import { filled, optionsShape } from '../world/options.ts'

const assignment = converted(string, (text): [string, string] => {
  const [, name, value] = /^([^=]+)=(.*)$/s.exec(text) ?? []
  // The text may be a secret whose name was forgotten.
  if (name === undefined || value === undefined) throw new InputError('expected NAME=VALUE')
  return [name, value]
})

const checkOptionsShape = object({
  ...optionsShape.fields,
  json: optional(bool),
  vars: optional(converted(list(assignment), (pairs) => new Map(pairs))),
  varFiles: optional(list(filled)),
  exclude: optional(list(filled)),
})

export type CheckOptions = Of<typeof checkOptionsShape>

/** Throws a `ShapeError` that names the option. */
export function readCheckOptions(options: unknown): CheckOptions {
  return check(checkOptionsShape, options)
}
