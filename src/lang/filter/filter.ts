import { Budget, STEPS } from '../budget.ts'
import { goQuote } from '../go-text.ts'
import { InputError } from '../input-error.ts'
import { int, string, type Shape } from '../shape/shape.ts'
import { compileComparison } from './compare.ts'
import { datumOf, entriesOf, kindOf, type Datum } from './datum.ts'
import { parseFilter } from './parse.ts'
import { pointerTo, select } from './select.ts'
import type { Binding, Expression, Quantifier, Selector } from './syntax.ts'

interface Found {
  datum: Datum | undefined
  /** From the record down, with each variable replaced by what it stands for. */
  path: string[]
}

/** What `any` or `all` has named: an item, which has a path, or a key, which has none. */
interface Variable {
  name: string
  datum: Datum
  path?: string[]
}

interface Scope {
  record: Datum
  /** Outermost first. */
  variables: Variable[]
  budget: Budget
}

/** A filter that looks at a record a hundred times or so can go through a list of any length. */
const STEPS_PER_RECORD = 2500

type Test = (scope: Scope) => boolean

/**
 * Turns a filter into a test of records of the given shape. Bad syntax throws an `InputError` at once. As in Nomad,
 * an unknown field or a value of the wrong type throws one only when a record reaches that part of the filter.
 */
export function compileFilter(text: string, shape: Shape): (record: unknown) => boolean {
  const test = compile(parseFilter(text))
  const budget = new Budget('the filter')
  return (record) => {
    budget.refund(STEPS_PER_RECORD)
    return test({ record: datumOf(shape, record), variables: [], budget })
  }
}

function compile(expression: Expression): Test {
  switch (expression.kind) {
    case 'comparison': {
      const compare = compileComparison(expression)
      return (scope) => compare(find(expression.selector, scope).datum, scope.budget)
    }
    case 'not': {
      const test = compile(expression.operand)
      return (scope) => !test(scope)
    }
    case 'and':
    case 'or': {
      const tests = expression.operands.map(compile)
      const combine = expression.kind === 'and' ? 'every' : 'some'
      return (scope) => tests[combine]((test) => test(scope))
    }
    default:
      return compileQuantifier(expression)
  }
}

function compileQuantifier({ kind, selector, binding, body }: Quantifier): Test {
  const test = compile(body)
  const combine = kind === 'all' ? 'every' : 'some'
  return (scope) => {
    const { datum, path } = find(selector, scope)
    const entries = datum ? entriesOf(datum) : []
    if (!entries) throw new InputError(`${selector.text} is not a list or a map`)
    scope.budget.spend(entries.length * STEPS.light)
    return entries[combine](([key, item]) => {
      const variables = [...scope.variables, ...bind(binding, key, item, path)]
      return test({ ...scope, variables })
    })
  }
}

function bind(binding: Binding, key: string | number, item: Datum, collection: string[]): Variable[] {
  const inList = typeof key === 'number'
  const names = 'single' in binding ? { [inList ? 'value' : 'key']: binding.single } : binding
  if (names.key !== undefined && names.key === names.value) {
    throw new InputError(`${goQuote(names.key)} cannot be used as a placeholder for both the index and the value`)
  }
  const variables: Variable[] = []
  if (names.key !== undefined) variables.push({ name: names.key, datum: datumOf(inList ? int : string, key) })
  if (names.value !== undefined) variables.push({ name: names.value, datum: item, path: [...collection, String(key)] })
  return variables
}

function find({ path }: Selector, scope: Scope): Found {
  // Nested collections multiply, so a short filter could otherwise run for years.
  scope.budget.spend(STEPS.medium + path.length + scope.variables.length)
  const variable = scope.variables.findLast(({ name }) => name === path[0])
  if (!variable) return { datum: select(scope.record, path), path }
  if (variable.path) {
    const whole = [...variable.path, ...path.slice(1)]
    return { datum: select(variable.datum, whole, variable.path.length), path: whole }
  }
  if (path.length === 1) return { datum: variable.datum, path }
  throw new InputError(`/${variable.name} references a ${kindOf(variable.datum)} so ${pointerTo(path)} is invalid`)
}
