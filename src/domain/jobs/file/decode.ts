// Fills a block type from a block of the file.
import { STEPS } from '../../../lang/budget.ts'
import { groupBy } from '../../../lang/collections.ts'
import { contentOf, expandBlocks, freeContentOf, headOf, soleBlock, type ScopedBlock } from '../../../lang/hcl2/body.ts'
import { blaming, Diagnostic, formatRange, limitedAt, span } from '../../../lang/hcl2/diagnostic.ts'
import { valueOf } from '../../../lang/hcl2/evaluate.ts'
import { isWhole, toFloat } from '../../../lang/hcl2/numbers.ts'
import type { Scope } from '../../../lang/hcl2/scope.ts'
import { startOf, type Attribute, type Body } from '../../../lang/hcl2/syntax.ts'
import { asString } from '../../../lang/hcl2/types.ts'
import { isMapping, isNumber, isSequence, sizeOf, sortedEntries, type Value } from '../../../lang/hcl2/values.ts'
import { int64Of } from '../../../lang/int64.ts'
import type { Json } from '../../../lang/shape/shape.ts'
import { setFields } from '../blocks/fields.ts'
import { orNull, readStringMap, type BlockType, type Field, type Reader, type Struct } from './schema.ts'

/** With `canonical`, what the file leaves out gets its default. */
export function decodeBlock(type: BlockType, block: ScopedBlock, canonical: boolean): Struct {
  const { body, scope } = block
  const [label] = block.labels
  const steps = STEPS.light * type.fields.length + sizeOf(label?.text ?? '')
  limitedAt(headOf(block), () => scope.budget.spend(steps))
  const { attributes, blocks } = contentOf(body, type.schema)
  const nested = groupBy(expandBlocks(blocks, type.schema, scope), (each) => each.type.text)

  function written(field: Field & { name: string }): Json | undefined {
    const [attribute, found = []] = [attributes.get(field.name), nested.get(field.name)]
    switch (field.kind) {
      case 'label':
        return label?.text
      case 'constant':
        return undefined
      case 'argument':
        return attribute && readArgument(attribute, field.read, scope)
      case 'map':
        return readMap(field.read, attribute, soleBlock(found), scope)
      case 'blocks':
        return found.length > 0 ? found.map((each) => decodeBlock(field.of, each, canonical)) : undefined
      case 'block': {
        const sole = soleBlock(found) ?? (canonical && field.usuallyPresent ? emptied(block) : undefined)
        return sole && decodeBlock(field.of, sole, canonical)
      }
    }
  }

  const struct: Struct = {}
  for (const field of type.fields) {
    const value = written(field) ?? field.unset
    if (value !== undefined) struct[field.key] = canonical ? canonicalValue(field, value) : value
  }
  limitedAt(headOf(block), () => type.finish?.(struct, block, canonical))
  if (canonical) type.canonicalize?.(struct)
  return Object.fromEntries(Object.entries(struct).filter(([key]) => /^[A-Z]/.test(key)))
}

export function emptied(block: ScopedBlock): ScopedBlock {
  return { ...block, body: { kind: 'native', attributes: [], blocks: [], open: block.body.open } }
}

function canonicalValue({ unset, usual, dropsEmpty }: Field, value: Json): Json {
  if (value === unset && usual !== undefined) return usual
  return dropsEmpty && Object.keys(value ?? {}).length === 0 ? null : value
}

function readArgument({ value: expression }: Attribute, read: Reader, scope: Scope): Json {
  const value = valueOf(expression, scope)
  const detail = (problem: string): string => `Unsuitable value: ${problem}`
  return blaming(startOf(expression), 'Unsuitable value type', detail, () => read(value))
}

function readMap(
  read: Reader | undefined,
  attribute: Attribute | undefined,
  block: ScopedBlock | undefined,
  scope: Scope,
): Json | undefined {
  if (!block) return attribute && readArgument(attribute, orNull(readStringMap), scope)
  const { text } = block.type
  if (attribute) {
    const other = formatRange(span(attribute.name.range, attribute.value.range))
    const detail = `${text} may not be defined more than once. Another definition is defined at ${other}.`
    throw new Diagnostic(headOf(block), `Duplicate ${text} block`, detail)
  }
  if (!read) return setFields(readFreeForm(block.body, block.scope)) as Struct
  const {
    attributes,
    blocks: [inner],
  } = freeContentOf(block.body)
  if (inner) throw new Diagnostic(inner.body.open, 'Unsuitable value type', `Unsuitable value: ${text} takes no blocks`)
  return Object.fromEntries(
    attributes.map((each) => [nameOf(each, block.scope), readArgument(each, read, block.scope)]),
  )
}

/** In the JSON form a name may be a template. */
function nameOf({ name }: Attribute, scope: Scope): string {
  limitedAt(name.range, () => scope.budget.spend(STEPS.light + sizeOf(name.text)))
  if (!name.text.includes('${')) return name.text
  const key: Attribute = { name, value: { kind: 'json-string', ...name } }
  return readArgument(key, asString, scope) as string
}

/**
 * A driver's `config` and the like. Each nested block becomes an item of a list, and each of its labels one more
 * level. So does an object that is written out in braces. Nomad does not expand `dynamic` here.
 */
function readFreeForm(body: Body, scope: Scope): Struct {
  const { attributes, blocks } = freeContentOf(body)
  const fromAttributes = attributes.map((attribute): [string, Json] => {
    const value = readArgument(attribute, plainValue, scope)
    const isBlock = body.kind === 'native' && attribute.value.kind === 'object'
    return [nameOf(attribute, scope), isBlock ? [value] : value]
  })
  const fromBlocks = [...groupBy(blocks, ({ type }) => type.text)].map(([type, group]): [string, Json] => [
    type,
    group.map((each) => {
      const names = [each.type, ...each.labels]
      limitedAt(headOf(each), () => names.forEach(({ text }) => scope.budget.spend(STEPS.light + sizeOf(text))))
      return each.labels.reduceRight((inner, { text }) => ({ [text]: [inner] }), readFreeForm(each.body, scope))
    }),
  ])
  return Object.fromEntries([...fromAttributes, ...fromBlocks])
}

function plainValue(value: Value): Json {
  if (isSequence(value)) return value.items.map(plainValue)
  if (isMapping(value)) {
    const entries = sortedEntries(value)
    // Nomad drops the keys of a typed map of objects or maps, and gives a list.
    const isBlockList = value.kind === 'map' && entries.some(([, item]) => isMapping(item))
    const plain = entries.map(([key, item]) => [key, plainValue(item)] as const)
    return isBlockList ? plain.map(([, item]) => item) : Object.fromEntries(plain)
  }
  if (!isNumber(value)) return value
  const fitsInt64 = isWhole(value) && value.numerator === BigInt.asIntN(64, value.numerator)
  return fitsInt64 ? int64Of(value.numerator) : toFloat(value)
}
