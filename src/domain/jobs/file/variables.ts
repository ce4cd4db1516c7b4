// A job file's `variable`, `variables` and `locals` blocks, which make `var` and `local`.
import { attributesOf, contentOf, headOf, type Schema } from '../../../lang/hcl2/body.ts'
import { blaming, Diagnostic, formatRange, limitedAt, type Range } from '../../../lang/hcl2/diagnostic.ts'
import { attempt, valueOf } from '../../../lang/hcl2/evaluate.ts'
import { NAME } from '../../../lang/hcl2/scanner.ts'
import { withName, type Scope } from '../../../lang/hcl2/scope.ts'
import type { Attribute, Block, Expression, Name } from '../../../lang/hcl2/syntax.ts'
import { readType } from '../../../lang/hcl2/type-expression.ts'
import { asBool, asString, convert, typeOf, type Type } from '../../../lang/hcl2/types.ts'
import { mapping, type Value } from '../../../lang/hcl2/values.ts'

const VARIABLE: Schema = { attributes: ['default', 'description', 'type'], blocks: new Map([['validation', false]]) }
const RULE_PARTS = ['condition', 'error_message']
const VALIDATION: Schema = { attributes: RULE_PARTS, required: RULE_PARTS, blocks: new Map() }
const WHOLE_NAME = new RegExp(`^${NAME.source}$`, 'u')
const MOST_UNSET_TOLD = 100
const SENTENCE = /^\P{Ll}[^]*[.?!]$/u

export interface Variable {
  name: Name
  /** Without a stated type, it is that of the default. */
  type: Type
  initial?: Assignment
  validations: Block[]
}

export interface Assignment {
  value: Value
  range: Range
}

/** A variable's value from outside the file, if it has one. */
export type Given = (variable: Variable) => Assignment | undefined

export function declaredVariables(blocks: Block[], { budget }: Scope): Variable[] {
  const variables = blocks.flatMap((block): Variable[] => {
    const [name] = block.labels
    if (block.type.text === 'variable' && name) return [declare(name, block, { budget })]
    if (block.type.text !== 'variables') return []
    return attributesOf(block.body).map(({ name, value }) => {
      const initial = assignmentOf(value, { budget })
      return { name, type: typeOf(initial.value), initial, validations: [] }
    })
  })
  const names = new Set<string>()
  for (const { name } of variables) {
    if (names.has(name.text))
      throw new Diagnostic(name.range, 'Duplicate variable', `Duplicate ${name.text} variable definition found.`)
    names.add(name.text)
  }
  return variables
}

export function assignmentOf(expression: Expression, { budget }: Scope): Assignment {
  return { value: valueOf(expression, { budget }), range: expression.range }
}

function declare(name: Name, { body }: Block, scope: Scope): Variable {
  if (!WHOLE_NAME.test(name.text)) {
    const detail =
      'A name must start with a letter or underscore and may contain only letters, digits, underscores, and dashes.'
    throw new Diagnostic(name.range, 'Invalid variable name', detail)
  }
  const { attributes, blocks: validations } = contentOf(body, VARIABLE)
  const [stated, written] = [attributes.get('type')?.value, attributes.get('default')?.value]
  const initial = written && assignmentOf(written, scope)
  const type = stated
    ? limitedAt(stated.range, () => readType(stated, scope.budget, { allowsAny: false }))
    : typeOf(initial?.value ?? null)
  const detail = (problem: string): string =>
    `This default value is not compatible with the variable's type constraint: ${problem}.`
  if (initial)
    initial.value = blaming(initial.range, 'Invalid default value for variable', detail, () =>
      convert(initial.value, type),
    )
  return { name, type, initial, validations }
}

/** The object `var`. */
export function variableValues(variables: Variable[], given: Given, scope: Scope): Value {
  const unset: Diagnostic[] = []
  const entries = variables.flatMap((variable) => {
    const {
      name: { text: name },
      type,
      initial,
      validations,
    } = variable
    const assignment = given(variable) ?? initial
    if (!assignment) {
      if (unset.length >= MOST_UNSET_TOLD) return []
      const manual = 'https://developer.hashicorp.com/nomad/docs/reference/hcl2/variables'
      const detail = `A used variable must be set or have a default value; see ${manual}  for details.`
      unset.push(new Diagnostic(undefined, `Unset variable "${name}"`, detail))
      return []
    }
    const { range } = assignment
    const detail = (problem: string): string =>
      `The value for ${name} is not compatible with the variable's type constraint: ${problem}.`
    const value = blaming(range, 'Invalid value for variable', detail, () => convert(assignment.value, type))
    const own = withName(
      scope,
      'var',
      limitedAt(range, () => mapping('object', [[name, value]])),
    )
    for (const rule of validations) {
      const message = brokenRule(rule, own)
      if (message === undefined) continue
      const summary = `Invalid value for ${assignment === initial ? 'default' : 'varfile'} variable`
      throw new Diagnostic(
        range,
        summary,
        `${message}\n\nThis was checked by the validation rule at ${formatRange(headOf(rule))}.`,
      )
    }
    return [[name, value] as const]
  })
  // All at once, so that the caller can supply them in one go.
  const [first, ...others] = unset
  if (first) throw Object.assign(first, { others })
  return mapping('object', entries)
}

/** The rule's message, if its condition does not hold. */
function brokenRule({ body }: Block, scope: Scope): string | undefined {
  const { attributes } = contentOf(body, VALIDATION)
  const [condition, written] = RULE_PARTS.map((name) => attributes.get(name)?.value)
  if (!condition || !written) return undefined
  const { file, start, end } = condition.range
  if (!/\bvar\b/.test(file.text.slice(start, end))) {
    const detail = 'The condition must refer to its variable in order to test incoming values.'
    throw new Diagnostic(condition.range, 'Invalid variable validation condition', detail)
  }
  const { value, range } = assignmentOf(written, scope)
  const message = limitedAt(range, () => asString(value))
  if (!SENTENCE.test(message.trim())) {
    const form =
      'starting with an uppercase letter ( if the alphabet permits it ) and ending with a period or question mark.'
    throw new Diagnostic(
      range,
      'Invalid validation error message',
      `Validation error message must be at least one full sentence ${form}`,
    )
  }
  const result = valueOf(condition, scope)
  const detail = (problem: string): string => `Invalid validation condition result value: ${problem}.`
  return blaming(condition.range, 'Invalid variable validation result', detail, () => asBool(result))
    ? undefined
    : message
}

/** Adds `local`. A local may use one that is written later, so those that fail are tried again while any succeeds. */
export function withLocals(blocks: Block[], scope: Scope): Scope {
  const values = new Map<string, Value>()
  let known = withName(scope, 'local', mapping('object', values))
  let waiting = blocks.filter(({ type }) => type.text === 'locals').flatMap(({ body }) => attributesOf(body))
  while (waiting.length > 0) {
    const failed: [Attribute, Diagnostic][] = []
    for (const local of waiting) {
      const outcome = attempt(local.value, known)
      if (outcome instanceof Diagnostic) failed.push([local, outcome])
      else
        known = limitedAt(local.name.range, () => {
          scope.budget.spend(values.set(local.name.text, outcome).size)
          return withName(scope, 'local', mapping('object', values))
        })
    }
    if (failed.length === waiting.length) throw firstCause(failed.map(([, mistake]) => mistake))
    waiting = failed.map(([local]) => local)
  }
  return known
}

/** A local that uses a broken one fails too, for want of it, and that is not the mistake to tell. */
function firstCause(mistakes: Diagnostic[]): Diagnostic | undefined {
  return mistakes.find(({ summary }) => summary !== 'Unsupported attribute') ?? mistakes[0]
}
