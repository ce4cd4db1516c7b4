import type { Budget } from '../budget.ts'
import { Diagnostic } from './diagnostic.ts'
import { readExpression } from './parse-expression.ts'
import { Scanner } from './scanner.ts'
import { keywordOf, type Expression } from './syntax.ts'
import type { Type } from './types.ts'

/** The type that an expression such as `list(object({ id = string }))` spells. A variable's type cannot hold `any`. */
export function readType(expression: Expression, budget: Budget, { allowsAny }: { allowsAny: boolean }): Type {
  const inner = (part: Expression): Type => readType(part, budget, { allowsAny })
  const fail = (detail: string): never => {
    throw new Diagnostic(expression.range, 'Invalid type specification', detail)
  }
  if (expression.kind === 'json-string') {
    const { file, start } = expression.range
    return inner(readExpression(new Scanner(expression.text, { file, start: start + 1 }, budget)))
  }
  budget.spend(1)

  const word = keywordOf(expression)
  if (word === 'string' || word === 'number' || word === 'bool' || (word === 'any' && allowsAny)) return word
  if (word === 'any') fail('The keyword "any" cannot be used in this type specification: an exact type is required.')

  const { name = word, args = [] } = expression.kind === 'call' ? expression : {}
  const only = args.length === 1 ? args[0] : undefined
  switch (name) {
    case 'list':
    case 'set':
    case 'map':
      if (only) return { kind: name, of: inner(only) }
      return fail(`The ${name} type constructor requires one argument specifying the element type.`)
    case 'tuple':
      if (only?.kind === 'tuple') return { kind: name, items: only.items.map(inner) }
      return fail('The tuple type constructor requires one argument specifying the element types as a list.')
    case 'object': {
      if (only?.kind !== 'object') return fail('The object type constructor requires the attribute types as a map.')
      const nameOf = (key: Expression): string =>
        key.kind === 'literal' && typeof key.value === 'string' ? key.value : fail('Attribute names are not quoted.')
      return { kind: name, fields: new Map(only.items.map(({ key, value }) => [nameOf(key), inner(value)])) }
    }
    case 'optional':
      return fail('Optional attribute modifier is only for type constraints, not for exact types.')
    case undefined:
      return fail(
        'A type specification is either a primitive type keyword (bool, number, string) or a complex type constructor call, like list(string).',
      )
    default:
      return fail(`Keyword "${name}" is not a valid type constructor.`)
  }
}
