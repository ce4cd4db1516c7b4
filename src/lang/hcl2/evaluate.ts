import { STEPS } from '../budget.ts'
import { groupBy } from '../collections.ts'
import { callFunction, functionOf } from './call.ts'
import { blaming, Diagnostic, limitedAt, OverLimit } from './diagnostic.ts'
import { normalize } from './normalize.ts'
import { applyBinary, applyUnary, attributeOf, elementOf, type Operand } from './operators.ts'
import { readTemplate } from './parse-expression.ts'
import { Scanner } from './scanner.ts'
import { lookUp, withName, type Scope } from './scope.ts'
import { startOf, type Expression, type ExpressionOf, type Loop, type Step } from './syntax.ts'
import { readType } from './type-expression.ts'
import { asBool, asString, commonType, convert, kindOf, typeOf } from './types.ts'
import { isMapping, isSequence, keysAndValues, mapping, sequence, sizeOf, type Value } from './values.ts'

const STEPS_PER_MISTAKE = 500

/** Throws a `Diagnostic`. The caller has paid for one walk through the value. */
export function valueOf(expression: Expression, scope: Scope): Value {
  return limitedAt(expression.range, () => {
    const value = evaluate(expression, scope)
    scope.budget.spend(sizeOf(value))
    return value
  })
}

/** The value, or else the mistake that keeps it from having one. */
export function attempt(expression: Expression, scope: Scope): Value | Diagnostic {
  try {
    return limitedAt(expression.range, () => evaluate(expression, scope))
  } catch (error) {
    if (!(error instanceof Diagnostic) || error instanceof OverLimit) throw error
    limitedAt(expression.range, () => scope.budget.spend(STEPS_PER_MISTAKE))
    return error
  }
}

function evaluate(expression: Expression, scope: Scope): Value {
  scope.budget.spend(STEPS.light)
  switch (expression.kind) {
    case 'literal':
      return expression.value
    case 'group':
      return evaluate(expression.inner, scope)
    case 'reference':
      return evaluateReference(expression, scope)
    case 'access':
      return follow(evaluate(expression.target, scope), expression.steps, scope)
    case 'tuple':
      return sequence(
        'tuple',
        expression.items.map((item) => evaluate(item, scope)),
      )
    case 'object':
      return mapping(
        'object',
        expression.items.map(({ key, value }) => [keyOf(key, scope), evaluate(value, scope)]),
      )
    case 'call':
      return evaluateCall(expression, scope)
    case 'unary':
      return applyUnary(expression.operator, operandOf(expression.operand, scope))
    case 'binary':
      return evaluateBinary(expression, scope)
    case 'conditional':
      return evaluateConditional(expression, scope)
    case 'for':
      return evaluateFor(expression, scope)
    case 'template':
      return joined(expression.parts.map((part) => textOf(part, scope)))
    case 'template-for':
      return joined(Array.from(rounds(expression, scope), (round) => textOf(expression.body, round)))
    case 'json-string':
      return scope.functions ? evaluate(templateIn(expression, scope), scope) : expression.text
  }
}

/** A name that the file does not know is left for Nomad to fill in when the task runs, as `${NOMAD_TASK_DIR}` is. */
function evaluateReference({ name, steps, written, range }: ExpressionOf<'reference'>, scope: Scope): Value {
  const root = lookUp(scope, name)
  if (root !== undefined) return follow(root, steps, scope)
  if (scope.functions) return written
  const nameRange = { ...range, end: range.start + name.length }
  throw new Diagnostic(nameRange, 'Variables not allowed', 'Variables may not be used here.')
}

function follow(start: Value, steps: Step[], scope: Scope): Value {
  return steps.reduce((value, step) => {
    scope.budget.spend(STEPS.light)
    if (step.kind === 'attribute') return attributeOf(value, step.name, step.range)
    if (step.kind === 'index') return elementOf(value, valueOf(step.key, scope), step.range)
    const items = isSequence(value) ? value.items : value === null ? [] : [value]
    scope.budget.spend(items.length)
    const kind = isSequence(value) && value.kind !== 'tuple' ? 'list' : 'tuple'
    return sequence(
      kind,
      items.map((item) => follow(item, step.each, scope)),
    )
  }, start)
}

function operandOf(expression: Expression, scope: Scope): Operand {
  return { value: valueOf(expression, scope), range: expression.range }
}

function evaluateBinary({ first, rest }: ExpressionOf<'binary'>, scope: Scope): Value {
  const left = operandOf(first, scope)
  for (const { operator, operand } of rest) {
    left.value = applyBinary(operator, left, operandOf(operand, scope))
    left.range = { ...left.range, end: operand.range.end }
  }
  return left.value
}

function valueAs<T>(read: (value: Value) => T, expression: Expression, scope: Scope, summary: string, lead: string): T {
  const value = valueOf(expression, scope)
  return blaming(
    expression.range,
    summary,
    (problem) => `${lead}: ${problem}.`,
    () => read(value),
  )
}

function keyOf(key: Expression, scope: Scope): string {
  return valueAs(asString, key, scope, 'Incorrect key type', "Can't use this value as a key")
}

function textOf(part: Expression, scope: Scope): string {
  const lead = 'Cannot include the given value in a string template'
  return valueAs(asString, part, scope, 'Invalid template interpolation value', lead)
}

function holds(condition: Expression, scope: Scope): boolean {
  return valueAs(asBool, condition, scope, 'Incorrect condition type', 'The condition expression must be of type bool')
}

function joined(texts: string[]): string {
  return normalize(texts.join(''))
}

function templateIn({ text, range: { file, start } }: ExpressionOf<'json-string'>, { budget }: Scope): Expression {
  budget.spend(sizeOf(text))
  return readTemplate(new Scanner(text, { file, start: start + 1 }, budget))
}

/** The branch that is not taken may fail, but if it has a value, that has a say in the type: `true ? 1 : "a"` is "1". */
function evaluateConditional(choice: ExpressionOf<'conditional'>, scope: Scope): Value {
  const { condition, whenTrue, whenFalse } = choice
  const [taken, other] = holds(condition, scope) ? [whenTrue, whenFalse] : [whenFalse, whenTrue]
  const value = valueOf(taken, scope)
  const otherValue = attempt(other, scope)
  if (otherValue instanceof Diagnostic) return value
  scope.budget.spend(sizeOf(value) + sizeOf(otherValue))
  const type = commonType([typeOf(value), typeOf(otherValue)])
  if (type) return convert(value, type)
  const kinds = `One is ${kindOf(value)}, and the other is ${kindOf(otherValue)}.`
  const detail = `The true and false result expressions must have consistent types. ${kinds}`
  throw new Diagnostic(choice.range, 'Inconsistent conditional result types', detail)
}

/** The scope of each round of a loop. */
function* rounds({ keyName, valueName, collection }: Loop, scope: Scope): Iterable<Scope> {
  const items = evaluate(collection, scope)
  if (!isSequence(items) && !isMapping(items)) {
    const what = items === null ? 'A null value' : `A value of type ${kindOf(items)}`
    const detail = `${what} cannot be used as the collection in a 'for' expression.`
    throw new Diagnostic(collection.range, `Iteration over ${items === null ? 'null' : 'non-iterable'} value`, detail)
  }
  scope.budget.spend(STEPS.light * (isSequence(items) ? items.items.length : items.entries.size))
  for (const [key, value] of keysAndValues(items)) {
    yield withName(keyName === undefined ? scope : withName(scope, keyName, key), valueName, value)
  }
}

function evaluateFor(loop: ExpressionOf<'for'>, scope: Scope): Value {
  const { key, value, condition, groups } = loop
  const entries: { name: string; item: Value }[] = []
  for (const round of rounds(loop, scope)) {
    if (condition && !holds(condition, round)) continue
    entries.push({ name: key ? keyOf(key, round) : '', item: evaluate(value, round) })
  }
  const tupleOf = (some: typeof entries): Value =>
    sequence(
      'tuple',
      some.map(({ item }) => item),
    )
  if (!key) return tupleOf(entries)
  const members = [...groupBy(entries, ({ name }) => name)].map(([name, group]) => {
    if (groups || group.length === 1) return [name, groups ? tupleOf(group) : group[0].item] as const
    const advice =
      'If duplicates are expected, use the ellipsis (...) after the value expression to enable grouping by key.'
    const detail = `Two different items produced the key "${name}" in this 'for' expression. ${advice}`
    throw new Diagnostic(key.range, 'Duplicate object key', detail)
  })
  return mapping('object', members)
}

/** `try`, `can` and `convert` look at their arguments as they are written, and every other function at their values. */
function evaluateCall(call: ExpressionOf<'call'>, scope: Scope): Value {
  const { name, args } = call
  const called = functionOf(call, scope)
  const [first, second] = args
  if (name === 'try' && first) return firstValid(args, scope)
  if (name === 'can' && first && !second) return !(attempt(first, scope) instanceof Diagnostic)
  if (name === 'convert' && first && second && args.length === 2) {
    const [value, type] = [valueOf(first, scope), readType(second, scope.budget, { allowsAny: true })]
    const detail = (problem: string): string => `Invalid value for "value" parameter: ${problem}.`
    return blaming(startOf(first), 'Invalid function argument', detail, () => convert(value, type))
  }
  return callFunction(
    called,
    call,
    args.map((argument) => evaluate(argument, scope)),
    scope,
  )
}

/** If none is valid, the last one's mistake is told. */
function firstValid(choices: Expression[], scope: Scope): Value {
  let outcome: Value | Diagnostic = null
  for (const choice of choices) {
    outcome = attempt(choice, scope)
    if (!(outcome instanceof Diagnostic)) return outcome
  }
  throw outcome
}
