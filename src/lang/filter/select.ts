import { readInteger } from '../go-numbers.ts'
import { goQuote } from '../go-text.ts'
import { InputError } from '../input-error.ts'
import type { Shape } from '../shape/shape.ts'
import { unknownName } from '../suggest.ts'
import { datumOf, kindOf, type Datum } from './datum.ts'

/** Fields that always read as unset, because a filter that could test them could spell them out. */
const HIDDEN_FIELDS = new Set(['Secrets', 'SecretID', 'MountFlags'])

export class UnknownField extends InputError {
  constructor(message: string, name: string, fields: string[]) {
    super(message, unknownName('field', name, fields))
  }
}

/**
 * Follows `path` down from `start`, which stands for its first `depth` parts.
 * Gives undefined when only the last part is missing, and is a map's key.
 */
export function select(start: Datum, path: string[], depth = 0): Datum | undefined {
  let datum = start
  for (let part = depth; part < path.length; part++) {
    const next = step(datum, path, part)
    if (next) datum = next
    else if (part === path.length - 1) return undefined
    else throw new InputError(`${where(path)} at part ${part}: couldn't find key ${goQuote(path[part] ?? '')}`)
  }
  return datum
}

function step(parent: Datum, path: string[], part: number): Datum | undefined {
  const { shape, value } = parent
  const key = path[part] ?? ''
  const members = value as Record<string, unknown>
  switch (shape.kind) {
    case 'map':
      return Object.hasOwn(members, key) ? datumOf(shape.of, members[key]) : undefined
    case 'list':
      return datumOf(shape.of, itemAt(value as unknown[], path, part))
    case 'struct':
    case 'time': {
      const field = fieldAt(shape.kind === 'struct' ? shape.fields : {}, path, part)
      return datumOf(field, HIDDEN_FIELDS.has(key) ? undefined : members[key])
    }
    default:
      throw new InputError(`${where(path)}: at part ${part}, invalid value kind: ${kindOf(parent)}`)
  }
}

function fieldAt(fields: Record<string, Shape>, path: string[], part: number): Shape {
  const name = path[part] ?? ''
  const field = Object.hasOwn(fields, name) && fields[name]
  if (field) return field
  const message = `${where(path)} at part ${part}: couldn't find key: struct field with name ${goQuote(name)}`
  throw new UnknownField(message, name, Object.keys(fields))
}

function itemAt(items: unknown[], path: string[], part: number): unknown {
  const text = path[part] || '0'
  const index = readInteger(text, true)
  if (typeof index !== 'string' && index >= 0 && index < items.length) return items[Number(index)]
  const problem =
    typeof index === 'string'
      ? `couldn't convert value ${goQuote(text)} to type int`
      : `index ${index} is out of range (length = ${items.length})`
  throw new InputError(`${where(path)} at part ${part}: ${problem}`)
}

export function pointerTo(path: string[]): string {
  return path.map((part) => `/${part.replaceAll('~', '~0').replaceAll('/', '~1')}`).join('')
}

function where(path: string[]): string {
  return `error finding value in datum: ${pointerTo(path)}`
}
