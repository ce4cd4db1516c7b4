// Holds a body, in either syntax, to the arguments and blocks that are expected in it, and expands `dynamic` blocks.
import { STEPS } from '../budget.ts'
import { blaming, Diagnostic, didYouMean, formatRange, limitedAt, span, type Range } from './diagnostic.ts'
import { valueOf } from './evaluate.ts'
import { withName, type Scope } from './scope.ts'
import { keywordOf, startOf, type Attribute, type Block, type Body, type Expression, type Name } from './syntax.ts'
import { asString, kindOf } from './types.ts'
import { isMapping, isSequence, keysAndValues, mapping } from './values.ts'

export interface Schema {
  attributes: readonly string[]
  required?: readonly string[]
  /** For each type of block, whether it has a label. */
  blocks: ReadonlyMap<string, boolean>
}

export interface Content {
  attributes: Map<string, Attribute>
  blocks: Block[]
}

export interface ScopedBlock extends Block {
  scope: Scope
}

export function contentOf(body: Body, schema: Schema): Content {
  const { attributes, blocks } = body.kind === 'native' ? body : sortedOut(body.value, schema)
  for (const { name } of attributes) checkAttribute(name, schema)
  for (const block of blocks) checkBlock(block, schema)
  const byName = new Map<string, Attribute>()
  for (const attribute of attributes) {
    const { text, range } = attribute.name
    if (byName.has(text)) throw new Diagnostic(range, 'Duplicate argument', `The argument "${text}" was already set.`)
    byName.set(text, attribute)
  }
  const missing = schema.required?.find((name) => !byName.has(name))
  if (missing) {
    const detail = `The argument "${missing}" is required, but no definition was found.`
    throw new Diagnostic({ ...body.open, end: body.open.start }, 'Missing required argument', detail)
  }
  return { attributes: byName, blocks }
}

/** For a body whose names are the user's own, as in `env`. Only the native syntax can have blocks there. */
export function freeContentOf(body: Body): { attributes: Attribute[]; blocks: Block[] } {
  return body.kind === 'native' ? body : { attributes: membersOf(body.value), blocks: [] }
}

/** For a body that takes any argument, but no block. */
export function attributesOf(body: Body): Attribute[] {
  const { attributes, blocks } = freeContentOf(body)
  if (!blocks[0]) return attributes
  const { text, range } = blocks[0].type
  throw new Diagnostic(range, `Unexpected "${text}" block`, 'Blocks are not allowed here.')
}

export function headOf({ type, labels }: Block): Range {
  return span(type.range, (labels.at(-1) ?? type).range)
}

/** The one block of a type that may not repeat. */
export function soleBlock<B extends Block>([first, second]: readonly B[]): B | undefined {
  if (!first || !second) return first
  const type = first.type.text
  const detail = `Only one ${type} block is allowed. Another was defined at ${formatRange(headOf(first))}.`
  throw new Diagnostic(headOf(second), `Duplicate ${type} block`, detail)
}

function checkAttribute({ text, range }: Name, { attributes, blocks }: Schema): void {
  if (attributes.includes(text)) return
  const advice = blocks.has(text) ? ` Did you mean to define a block of type "${text}"?` : didYouMean(text, attributes)
  throw new Diagnostic(range, 'Unsupported argument', `An argument named "${text}" is not expected here.${advice}`)
}

function checkBlock({ type, labels, body }: Block, schema: Schema): void {
  const { text } = type
  const hasLabel = hasLabelIn(schema, type)
  const extra = labels[Number(hasLabel)]
  if (extra) {
    const detail = `${hasLabel ? 'Only 1 labels (name)' : 'No labels'} are expected for ${text} blocks.`
    throw new Diagnostic(extra.range, `Extraneous label for ${text}`, detail)
  }
  if (hasLabel && labels.length === 0) {
    throw new Diagnostic(body.open, `Missing name for ${text}`, `All ${text} blocks must have 1 labels (name).`)
  }
}

function hasLabelIn({ attributes, blocks }: Schema, { text, range }: Name): boolean {
  const hasLabel = blocks.get(text)
  if (hasLabel !== undefined) return hasLabel
  const advice = attributes.includes(text)
    ? ` Did you mean to define argument "${text}"? If so, use the equals sign to assign it a value.`
    : didYouMean(text, [...blocks.keys()])
  throw new Diagnostic(range, 'Unsupported block type', `Blocks of type "${text}" are not expected here.${advice}`)
}

/** The members of a JSON object, or of each object in a list. One named `//` is a comment. */
function membersOf(value: Expression): Attribute[] {
  return objectsIn(value).flatMap(({ items }) =>
    items
      .map(({ key, value }) => ({ name: { text: keywordOf(key) ?? '', range: key.range }, value }))
      .filter(({ name }) => name.text !== '//'),
  )
}

function objectsIn(value: Expression): Extract<Expression, { kind: 'object' }>[] {
  if (value.kind === 'literal' && value.value === null) return []
  return (value.kind === 'tuple' ? value.items : [value]).map((item) => {
    if (item.kind === 'object') return item
    throw new Diagnostic(
      startOf(item),
      'Incorrect JSON value type',
      'A JSON object, or an array of them, is required here.',
    )
  })
}

function sortedOut(value: Expression, schema: Schema): { attributes: Attribute[]; blocks: Block[] } {
  const members = membersOf(value)
  const isAttribute = ({ name }: Attribute): boolean => schema.attributes.includes(name.text)
  const blocks = members.filter((member) => !isAttribute(member)).flatMap((member) => jsonBlocks(member, schema))
  return { attributes: members.filter(isAttribute), blocks }
}

function jsonBlocks({ name: type, value }: Attribute, { attributes, blocks }: Schema): Block[] {
  const withLabels = (labels: Name[], bodies: Expression): Block[] =>
    objectsIn(bodies).map((object) => ({ type, labels, body: { kind: 'json', value: object, open: startOf(object) } }))
  const hasLabel = blocks.get(type.text)
  if (hasLabel === undefined) {
    const detail = `No argument or block type is named "${type.text}".${didYouMean(type.text, [...attributes, ...blocks.keys()])}`
    throw new Diagnostic(type.range, 'Extraneous JSON object property', detail)
  }
  if (!hasLabel) return withLabels([], value)
  const labelled = membersOf(value)
  if (labelled.length > 0) return labelled.flatMap((member) => withLabels([member.name], member.value))
  const detail = `At least one object property is required, whose name represents the ${type.text} block's name.`
  throw new Diagnostic(startOf(value), 'Missing block label', detail)
}

/** The blocks in their order, with those that each `dynamic` block makes in its place. */
export function expandBlocks(blocks: Block[], schema: Schema, scope: Scope): ScopedBlock[] {
  return blocks.flatMap((block) => {
    const [type] = block.labels
    limitedAt(block.type.range, () => scope.budget.spend(STEPS.heavy))
    return block.type.text === 'dynamic' && type ? expandDynamic(block.body, type, schema, scope) : { ...block, scope }
  })
}

function expandDynamic(dynamic: Body, type: Name, schema: Schema, scope: Scope): ScopedBlock[] {
  const required = hasLabelIn(schema, type) ? ['for_each', 'labels'] : ['for_each']
  const own = { attributes: [...required, 'iterator'], required, blocks: new Map([['content', false]]) }
  const { attributes, blocks } = contentOf(dynamic, own)
  const [forEach, labels, iterator] = ['for_each', 'labels', 'iterator'].map((name) => attributes.get(name)?.value)
  const content = soleBlock(blocks)
  if (!content || !forEach) {
    const detail =
      'A dynamic block must have a nested block of type "content" to describe the body of each generated block.'
    throw new Diagnostic({ ...dynamic.open, end: dynamic.open.start }, 'Missing dynamic content block', detail)
  }
  const name = iterator ? keywordOf(iterator) : type.text
  if (name === undefined) {
    throw new Diagnostic(
      iterator?.range,
      'Invalid dynamic iterator name',
      'It must be a single variable name, unquoted.',
    )
  }
  const collection = valueOf(forEach, scope)
  if (!isSequence(collection) && !isMapping(collection)) {
    const detail =
      collection === null
        ? 'null value in for_each.'
        : `${kindOf(collection)} value in for_each. An iterable collection is required.`
    throw new Diagnostic(forEach.range, 'Invalid dynamic for_each value', `Cannot use a ${detail}`)
  }
  return keysAndValues(collection).map(([key, value]) =>
    limitedAt(forEach.range, () => {
      scope.budget.spend(STEPS.heavy)
      const round = withName(scope, name, mapping('object', Object.entries({ key, value })))
      return { type, labels: labels ? [labelOf(labels, round)] : [], body: content.body, scope: round }
    }),
  )
}

function labelOf(labels: Expression, scope: Scope): Name {
  const [label, extra] = labels.kind === 'tuple' ? labels.items : []
  if (!label || extra)
    throw new Diagnostic(labels.range, 'Invalid dynamic block labels', 'Write one label in brackets.')
  const value = valueOf(label, scope)
  const detail = (problem: string): string => `Cannot use this value as a dynamic block label: ${problem}.`
  return {
    text: blaming(label.range, 'Invalid dynamic block label', detail, () => asString(value)),
    range: label.range,
  }
}
