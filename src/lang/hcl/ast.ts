import { InputError } from '../input-error.ts'
import { LIMITS } from '../limits.ts'

export interface Position {
  line: number
  column: number
}

/** A scalar. `text` is a string's content, or a number or boolean as it was written. */
export interface HclLiteral {
  kind: 'string' | 'integer' | 'float' | 'bool'
  text: string
  at: Position
}

export interface HclList {
  kind: 'list'
  values: HclValue[]
  at: Position
}

export interface HclObject {
  kind: 'object'
  items: HclItem[]
  at: Position
}

export type HclValue = HclLiteral | HclList | HclObject

/** An attribute `a = 1` has one key; a block `a "b" { … }` has its name and then its labels. */
export interface HclItem {
  keys: string[]
  value: HclValue
  at: Position
}

export class HclError extends InputError {
  readonly at: Position
  readonly reason: string

  constructor(at: Position, reason: string) {
    super(`At ${at.line}:${at.column}: ${reason}`)
    this.at = at
    this.reason = reason
  }
}

/** The items called `name`, in any letter case, each with that first key taken off. */
export function select(items: HclItem[], name: string): HclItem[] {
  return items
    .filter(({ keys }) => keys[0]?.toLowerCase() === name)
    .map((item) => ({ ...item, keys: item.keys.slice(1) }))
}

export function checkNesting(depth: number, at: Position): void {
  if (depth > LIMITS.nesting) throw new HclError(at, `nested deeper than the limit of ${LIMITS.nesting} levels`)
}
