// The grammar, loosest rule first. No rule reads a nested expression twice, so parsing takes linear time.
import { InputError } from '../input-error.ts'
import { LIMITS } from '../limits.ts'
import { Scanner } from './scanner.ts'
import type { Binding, Comparison, Expression, Quantifier } from './syntax.ts'
import { readName, readSelector, readValue } from './terms.ts'

type Test = Pick<Comparison, 'operator' | 'negated'>
type Rule = (input: Scanner, depth: number) => Expression | undefined

export function parseFilter(text: string): Expression {
  if (text.length > LIMITS.textLength) {
    throw new InputError(`the filter is longer than the limit of ${LIMITS.textLength} characters`)
  }
  const input = new Scanner(text)
  const expression = readPadded(input, 0)
  if (expression && input.atEnd()) return expression
  throw input.noMatch()
}

function readPadded(input: Scanner, depth: number): Expression | undefined {
  input.space()
  const expression = readOr(input, depth)
  input.space()
  return expression
}

/** Without parentheses, `any` and `all` stand only alone or as the last alternative. */
function readOr(input: Scanner, depth: number): Expression | undefined {
  const operands: Expression[] = []
  let end = input.position
  do {
    const conjunction = readAnd(input, depth)
    const operand = conjunction ?? input.attempt(() => readQuantifier(input, depth))
    if (!operand) break
    operands.push(operand)
    end = input.position
    if (!conjunction) break
  } while (input.spaced('or'))
  input.position = end
  return operands.length > 1 ? { kind: 'or', operands } : operands[0]
}

function readAnd(input: Scanner, depth: number): Expression | undefined {
  const operands: Expression[] = []
  let operand = readNot(input, depth)
  while (operand) {
    operands.push(operand)
    operand = input.attempt(() => input.spaced('and') && readNot(input, depth))
  }
  return operands.length > 1 ? { kind: 'and', operands } : operands[0]
}

function readNot(input: Scanner, depth: number): Expression | undefined {
  const operand = input.attempt(() => input.literal('not') && input.space() && nested(readNot, input, depth))
  if (operand) return { kind: 'not', operand }
  return (
    input.attempt(() => readGroup(input, depth)) ??
    input.attempt(() => readComparison(input)) ??
    input.attempt(() => readMembership(input))
  )
}

function readGroup(input: Scanner, depth: number): Expression | undefined {
  if (!input.literal('(')) return undefined
  const inner = nested(readPadded, input, depth)
  if (inner && !input.literal(')')) throw input.error('rule "grouping": Unmatched parentheses')
  return inner
}

function nested(rule: Rule, input: Scanner, depth: number): Expression | undefined {
  if (depth >= LIMITS.nesting) throw input.error(`the filter nests deeper than the limit of ${LIMITS.nesting} levels`)
  return rule(input, depth + 1)
}

function readQuantifier(input: Scanner, depth: number): Quantifier | undefined {
  const kind = (['any', 'all'] as const).find((word) => input.literal(word))
  if (!kind || !input.space()) return undefined
  const selector = readSelector(input)
  if (!selector || !input.spaced('as')) return undefined
  const binding = readBinding(input)
  if (!binding || !input.sign('{')) return undefined
  const body = nested(readPadded, input, depth)
  return body && input.literal('}') ? { kind, selector, binding, body } : undefined
}

function readBinding(input: Scanner): Binding | undefined {
  const key = readName(input)
  if (key === undefined && !input.literal('_')) return undefined
  if (!input.sign(',')) return key === undefined ? undefined : { single: key }
  const value = readName(input)
  if (value !== undefined) return { key, value }
  return key !== undefined && input.literal('_') ? { key } : undefined
}

/** `SELECTOR OPERATOR VALUE`, or `SELECTOR is [not] empty|nil`. */
function readComparison(input: Scanner): Comparison | undefined {
  const selector = readSelector(input)
  if (!selector) return undefined
  const state = readStateTest(input)
  if (state) return { kind: 'comparison', selector, ...state, operand: '' }
  const test = readOperator(input)
  const operand = test && readValue(input)
  return test && operand !== undefined ? { kind: 'comparison', selector, ...test, operand } : undefined
}

function readStateTest(input: Scanner): Test | undefined {
  for (const operator of ['empty', 'nil'] as const) {
    if (input.words('is', operator)) return { operator, negated: false }
    if (input.words('is', 'not', operator)) return { operator, negated: true }
  }
  return undefined
}

function readOperator(input: Scanner): Test | undefined {
  if (input.sign('==')) return { operator: 'equals', negated: false }
  if (input.sign('!=')) return { operator: 'equals', negated: true }
  for (const operator of ['contains', 'matches'] as const) {
    if (input.spaced(operator)) return { operator, negated: false }
    if (input.spaced('not', operator)) return { operator, negated: true }
  }
  return undefined
}

/** `VALUE [not] in SELECTOR`, which is `contains` turned round. */
function readMembership(input: Scanner): Comparison | undefined {
  const operand = readValue(input)
  if (operand === undefined) return undefined
  const negated = input.spaced('not', 'in')
  if (!negated && !input.spaced('in')) return undefined
  const selector = readSelector(input)
  if (!selector) throw input.error('rule "match": Invalid selector')
  return { kind: 'comparison', selector, operator: 'contains', negated, operand }
}
