// The tree of an HCL 2 file. Chains such as `a + b + c` and `a.b.c` are flat, so only nesting makes a tree deep.
import type { Range } from './diagnostic.ts'
import type { Value } from './values.ts'

export type Step = { range: Range } & (
  | { kind: 'attribute'; name: string }
  | { kind: 'index'; key: Expression }
  /** `[*]` or `.*`, with the steps that are taken from each item. */
  | { kind: 'splat'; each: Step[] }
)

export interface Loop {
  keyName?: string
  valueName: string
  collection: Expression
}

export type Expression = { range: Range } & (
  | { kind: 'literal'; value: Value }
  /** A name and its fixed steps. `written` is what it stands for if the name is unknown, as `${node.class}` is. */
  | { kind: 'reference'; name: string; steps: Step[]; written: string }
  | { kind: 'access'; target: Expression; steps: Step[] }
  | { kind: 'group'; inner: Expression }
  | { kind: 'tuple'; items: Expression[] }
  | { kind: 'object'; items: { key: Expression; value: Expression }[] }
  | { kind: 'call'; name: string; args: Expression[]; expandsLast: boolean; head: Range }
  | { kind: 'unary'; operator: string; operand: Expression }
  | { kind: 'binary'; first: Expression; rest: { operator: string; operand: Expression }[] }
  | { kind: 'conditional'; condition: Expression; whenTrue: Expression; whenFalse: Expression }
  | ({ kind: 'for'; key?: Expression; value: Expression; condition?: Expression; groups: boolean } & Loop)
  | { kind: 'template'; parts: Expression[] }
  | ({ kind: 'template-for'; body: Expression } & Loop)
  /** A string of the JSON form. Where expressions are allowed, it is a template. */
  | { kind: 'json-string'; text: string }
)

export type ExpressionOf<Kind extends Expression['kind']> = Extract<Expression, { kind: Kind }>

export interface Name {
  text: string
  range: Range
}

export interface Attribute {
  name: Name
  value: Expression
}

export interface Block {
  type: Name
  labels: Name[]
  body: Body
}

/** `open` is its opening brace. Only a schema can tell a JSON body's attributes from its blocks. */
export type Body = { open: Range } & (
  { kind: 'native'; attributes: Attribute[]; blocks: Block[] } | { kind: 'json'; value: Expression }
)

/** The part of an expression that Nomad blames when the whole is of the wrong type. */
export function startOf(expression: Expression): Range {
  const { range } = expression
  if (expression.kind === 'template') return expression.parts[0]?.range ?? range
  if (expression.kind === 'call') return expression.head
  return expression.kind === 'tuple' || expression.kind === 'object' ? { ...range, end: range.start + 1 } : range
}

/** The word, if the expression is one bare word. */
export function keywordOf(expression: Expression): string | undefined {
  if (expression.kind === 'json-string') return expression.text
  return expression.kind === 'reference' && expression.steps.length === 0 ? expression.name : undefined
}
