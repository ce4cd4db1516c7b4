import { checkNesting, HclError, type HclItem, type HclValue, type Position } from './ast.ts'
import { jsonTokens, literalOf, type Tokens } from './tokens.ts'

/**
 * Parses the JSON form of HCL into the items that the same document has in HCL.
 * Nomad is laxer than JSON: an object ends at whatever follows a member in place of a comma.
 */
export function parseJsonForm(source: string): HclItem[] {
  const tokens = jsonTokens(source)
  tokens.next()
  return asBlocks(readMembers(tokens, 1))
}

function readMembers(tokens: Tokens, depth: number): HclItem[] {
  const members: HclItem[] = []
  do {
    const { at } = tokens.peek()
    const keys: string[] = []
    while (tokens.peek().kind === 'STRING') keys.push(tokens.next().text)
    const separator = tokens.next()
    if (['RBRACE', 'EOF'].includes(separator.kind)) break
    if (separator.kind !== 'COLON' || keys.length === 0) {
      throw new HclError(separator.at, `expected: STRING got: ${separator.kind}`)
    }
    // Nomad takes several keys before one colon. Each is a level, since it is copied to every block below it.
    const value = readValue(tokens, depth + keys.length - 1)
    if (!value) break
    members.push({ keys, value, at })
  } while (tokens.next().kind === 'COMMA')
  return members
}

/** Gives nothing when the object or the text ends where the value should be. */
function readValue(tokens: Tokens, depth: number): HclValue | undefined {
  const token = tokens.next()
  if (token.kind === 'LBRACE') return readObject(tokens, token.at, depth + 1)
  if (token.kind === 'LBRACK') return readList(tokens, token.at, depth + 1)
  const literal = literalOf(token)
  if (literal || ['RBRACE', 'EOF'].includes(token.kind)) return literal
  throw new HclError(token.at, `expected a value, got: ${token.kind}`)
}

function readObject(tokens: Tokens, at: Position, depth: number): HclValue {
  checkNesting(depth, at)
  return { kind: 'object', items: readMembers(tokens, depth), at }
}

/** Nomad passes over booleans and opening brackets in a list, and needs no commas there. A `}` drops the list. */
function readList(tokens: Tokens, at: Position, depth: number): HclValue | undefined {
  checkNesting(depth, at)
  const values: HclValue[] = []
  for (let token = tokens.next(); token.kind !== 'RBRACK'; token = tokens.next()) {
    if (['COMMA', 'BOOL', 'LBRACK'].includes(token.kind)) continue
    if (token.kind === 'RBRACE') return undefined
    const value = token.kind === 'LBRACE' ? readObject(tokens, token.at, depth + 1) : literalOf(token)
    if (!value || token.kind === 'NULL') {
      throw new HclError(token.at, `unexpected token while parsing list: ${token.kind}`)
    }
    values.push(value)
  }
  return { kind: 'list', values, at }
}

function allObjects(values: HclValue[]): boolean {
  return values.length > 0 && values.every(({ kind }) => kind === 'object')
}

/** A list of objects is a repeated block, and an object of objects is a block for each label. */
function asBlocks(members: HclItem[]): HclItem[] {
  return members.flatMap((member) => {
    const { keys, value } = member
    if (value.kind === 'list' && allObjects(value.values)) {
      return asBlocks(value.values.map((body) => ({ keys, value: body, at: body.at })))
    }
    if (value.kind !== 'object') return [member]
    if (allObjects(value.items.map((inner) => inner.value))) {
      return asBlocks(value.items.map((inner) => ({ ...inner, keys: [...keys, ...inner.keys] })))
    }
    return [{ ...member, value: { ...value, items: asBlocks(value.items) } }]
  })
}
