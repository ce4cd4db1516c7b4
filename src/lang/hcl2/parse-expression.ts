// The grammar of expressions, loosest rule first.
import { Diagnostic, limitedAt } from './diagnostic.ts'
import { parseNumber } from './numbers.ts'
import { readBareTemplate, readHeredoc, readQuoted, type InnerRules } from './parse-template.ts'
import type { Scanner, Token } from './scanner.ts'
import { keywordOf, type Expression, type ExpressionOf, type Loop, type Step } from './syntax.ts'

const PRECEDENCE = [['||'], ['&&'], ['==', '!='], ['<', '<=', '>', '>='], ['+', '-'], ['*', '/', '%']]
const CONSTANTS = new Map([
  ['true', true],
  ['false', false],
  ['null', null],
])
const INVALID_FOR = "Invalid 'for' expression"

const RULES: InnerRules = { expression: readExpression, loop: readLoop }

export function readExpression(input: Scanner): Expression {
  const condition = readBinary(input, 0)
  if (!input.accept('?')) return condition
  return input.nested('as before', () => {
    const whenTrue = readExpression(input)
    const detail = 'The conditional operator (...?...:...) requires a false expression, delimited by a colon.'
    input.expect(':', 'Missing false expression in conditional', detail)
    const whenFalse = readExpression(input)
    return { kind: 'conditional', condition, whenTrue, whenFalse, range: input.since(condition.range) }
  })
}

export function readTemplate(input: Scanner): Expression {
  return readBareTemplate(input, RULES)
}

/** Reads a string, whose opening quote is the next token. */
export function readString(input: Scanner): Expression {
  return readQuoted(input, input.next().range, RULES)
}

function readBinary(input: Scanner, level: number): Expression {
  const operators = PRECEDENCE[level]
  if (!operators) return readUnary(input)
  const first = readBinary(input, level + 1)
  const rest: ExpressionOf<'binary'>['rest'] = []
  while (operators.includes(input.peek().text)) {
    rest.push({ operator: input.next().text, operand: readBinary(input, level + 1) })
  }
  return rest.length > 0 ? { kind: 'binary', first, rest, range: input.since(first.range) } : first
}

function readUnary(input: Scanner): Expression {
  const { text: operator, range } = input.peek()
  if (!input.accept('-') && !input.accept('!')) return withSteps(input, readTerm(input))
  const operand = input.nested('as before', () => readUnary(input))
  return { kind: 'unary', operator, operand, range: input.since(range) }
}

function readTerm(input: Scanner): Expression {
  if (input.peek().text === '"') return readString(input)
  const token = input.next()
  const { kind, text, range } = token
  if (kind === 'number') return numberOf(token)
  if (kind === 'heredoc') return readHeredoc(input, token, RULES)
  if (kind === 'name') return readNamed(input, token)
  if (text === '(') return input.nested('are space', () => readGroup(input, token))
  if (text === '[') return input.nested('are space', () => readTuple(input, token))
  if (text === '{') return input.nested('are space', () => readObject(input, token))
  const [summary, found] =
    kind === 'end'
      ? ['Missing expression', 'the end of the file']
      : ['Invalid expression', 'an invalid expression token']
  throw new Diagnostic(range, summary, `Expected the start of an expression, but found ${found}.`)
}

function numberOf({ text, range }: Token): Expression {
  return { kind: 'literal', value: limitedAt(range, () => parseNumber(text)), range }
}

function readGroup(input: Scanner, open: Token): Expression {
  const inner = readExpression(input)
  input.expect(')', 'Unbalanced parentheses', 'Expected a closing parenthesis to terminate the expression.')
  return { kind: 'group', inner, range: input.since(open.range) }
}

function readNamed(input: Scanner, { text: name, range }: Token): Expression {
  if (input.accept('(')) return input.nested('are space', () => readCall(input, name, input.since(range)))
  const value = CONSTANTS.get(name)
  if (value !== undefined) return { kind: 'literal', value, range }
  return { kind: 'reference', name, steps: [], written: `\${${name}}`, range }
}

function readCall(input: Scanner, name: string, head: Token['range']): Expression {
  const args: Expression[] = []
  let expandsLast = false
  while (input.peek().text !== ')') {
    args.push(readExpression(input))
    expandsLast = input.accept('...')
    if (expandsLast || !input.accept(',')) break
  }
  input.expect(
    ')',
    'Missing argument separator',
    'A comma is required to separate each function argument from the next.',
  )
  return { kind: 'call', name, args, expandsLast, head, range: input.since(head) }
}

function readTuple(input: Scanner, open: Token): Expression {
  if (input.accept('for')) return readFor(input, open)
  const items: Expression[] = []
  while (input.peek().text !== ']') {
    items.push(readExpression(input))
    if (!input.accept(',')) break
  }
  input.expect(']', 'Missing item separator', 'Expected a comma to mark the beginning of the next item.')
  return { kind: 'tuple', items, range: input.since(open.range) }
}

function readObject(input: Scanner, open: Token): Expression {
  if (input.accept('for')) return readFor(input, open)
  const items: ExpressionOf<'object'>['items'] = []
  input.withNewlines(true, () => {
    while (!input.accept('}')) {
      if (input.peek().kind === 'newline') input.next()
      else items.push(readObjectItem(input))
    }
  })
  return { kind: 'object', items, range: input.since(open.range) }
}

function readObjectItem(input: Scanner): ExpressionOf<'object'>['items'][number] {
  const key = asKey(input, readExpression(input))
  if (!input.accept(':')) {
    const detail = 'Expected an equals sign ("=") to mark the beginning of the attribute value.'
    input.expect('=', 'Missing key/value separator', detail)
  }
  const value = readExpression(input)
  const { kind, text } = input.peek()
  if (kind !== 'newline' && text !== '}') {
    const detail = 'Expected a newline or comma to mark the beginning of the next attribute.'
    input.expect(',', 'Missing attribute separator', detail)
  }
  return { key, value }
}

/** A bare word as a key stands for itself. */
function asKey(input: Scanner, key: Expression): Expression {
  const { range } = key
  const isWord = keywordOf(key) !== undefined || (key.kind === 'literal' && CONSTANTS.has(input.textOf(range)))
  if (isWord) return { kind: 'literal', value: input.textOf(range), range }
  if (key.kind !== 'reference') return key
  const detail = 'If this is a reference, wrap it in parentheses. If it is a name with periods, wrap it in quotes.'
  throw new Diagnostic(range, 'Ambiguous attribute key', detail)
}

/** `k, v in collection` */
function readLoop(input: Scanner): Loop {
  const readName = (): string => {
    if (input.peek().kind === 'name') return input.next().text
    throw input.error(INVALID_FOR, "For expression requires variable name after 'for'.")
  }
  const first = readName()
  const names = input.accept(',') ? { keyName: first, valueName: readName() } : { valueName: first }
  input.expect('in', INVALID_FOR, "For expression requires the 'in' keyword after its name declarations.")
  return { ...names, collection: readExpression(input) }
}

function readFor(input: Scanner, open: Token): Expression {
  const makesObject = open.text === '{'
  const loop = readLoop(input)
  input.expect(':', INVALID_FOR, 'For expression requires a colon after the collection expression.')
  const key = makesObject ? readExpression(input) : undefined
  if (makesObject) input.expect('=>', INVALID_FOR, 'Key expression is required when building an object.')
  const value = readExpression(input)
  const groups = makesObject && input.accept('...')
  const condition = input.accept('if') ? readExpression(input) : undefined
  input.expect(makesObject ? '}' : ']', INVALID_FOR, "Extra characters after the end of the 'for' expression.")
  return { kind: 'for', ...loop, key, value, groups, condition, range: input.since(open.range) }
}

function withSteps(input: Scanner, term: Expression): Expression {
  const steps = readSteps(input)
  if (steps.length === 0) return term
  const range = input.since(term.range)
  if (term.kind !== 'reference') return { kind: 'access', target: term, steps, range }

  const firstComputed = steps.findIndex((step) => !isFixed(step))
  const fixed = steps.splice(0, firstComputed < 0 ? steps.length : firstComputed)
  const fixedRange = { ...range, end: (fixed.at(-1) ?? term).range.end }
  const target = { ...term, steps: fixed, written: `\${${input.textOf(fixedRange)}}`, range: fixedRange }
  return steps.length > 0 ? { kind: 'access', target, steps, range } : target
}

function isFixed(step: Step): boolean {
  if (step.kind !== 'index') return step.kind === 'attribute'
  const { key } = step
  return (key.kind === 'template' ? key.parts : [key]).every(({ kind }) => kind === 'literal')
}

/** The older splat, `.*`, covers only the dotted steps after it. */
function readSteps(input: Scanner, marks = ['.', '[']): Step[] {
  const steps: Step[] = []
  while (marks.includes(input.peek().text)) {
    const open = input.next()
    steps.push(open.text === '.' ? readDotted(input, open) : readBracketed(input, open))
  }
  return steps
}

function readDotted(input: Scanner, dot: Token): Step {
  const token = input.next()
  const range = input.since(dot.range)
  if (token.kind === 'name') return { kind: 'attribute', name: token.text, range }
  if (/^\d+$/.test(token.text)) return { kind: 'index', key: numberOf(token), range }
  if (token.text === '*')
    return { kind: 'splat', each: input.nested('as before', () => readSteps(input, ['.'])), range }
  throw new Diagnostic(token.range, 'Invalid attribute name', 'An attribute name is required after a dot.')
}

function readBracketed(input: Scanner, open: Token): Step {
  const key = input.nested('are space', () => {
    const inner = input.accept('*') ? undefined : readExpression(input)
    input.expect(']', 'Missing close bracket on index', 'The index operator must end with a closing bracket ("]").')
    return inner
  })
  const range = input.since(open.range)
  if (key) return { kind: 'index', key, range }
  return { kind: 'splat', each: input.nested('as before', () => readSteps(input)), range }
}
