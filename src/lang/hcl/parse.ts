import { checkNesting, HclError, type HclItem, type HclValue, type Position } from './ast.ts'
import { parseJsonForm } from './json.ts'
import { hclTokens, literalOf, type Token, type Tokens } from './tokens.ts'

/**
 * Parses HCL 1, or its JSON form, and throws an `HclError` with the line and column of the first mistake.
 * It takes and refuses what Nomad does, so a byte order mark is a mistake.
 */
export function parseHcl(source: string): HclItem[] {
  return /^[\s\u0085]*\{/.test(source) && !source.startsWith('\uFEFF')
    ? parseJsonForm(source)
    : readItems(hclTokens(source), 0)
}

/** A `}` where a value should go on. Nomad drops the unfinished item, and complains only if no other `}` follows. */
class EarlyBrace extends HclError {}

function unexpected(token: Token, reason: string): HclError {
  return token.kind === 'RBRACE' ? new EarlyBrace(token.at, reason) : new HclError(token.at, reason)
}

function readItems(tokens: Tokens, depth: number): HclItem[] {
  const items: HclItem[] = []
  try {
    while (depth === 0 || tokens.peek().kind !== 'RBRACE') {
      const item = readItem(tokens, depth)
      if (!item) break
      items.push(item)
      if (tokens.peek().kind === 'COMMA') tokens.next()
    }
  } catch (error) {
    if (depth === 0 || !(error instanceof EarlyBrace)) throw error
  }
  return items
}

/** Gives nothing at the end of the text. Nomad also lets the text end right after an `=`. */
function readItem(tokens: Tokens, depth: number): HclItem | undefined {
  const { at } = tokens.peek()
  const names: Token[] = []
  while (['IDENT', 'STRING'].includes(tokens.peek().kind)) names.push(tokens.next())
  const keys = names.map(({ text }) => text)

  const token = tokens.next()
  if (token.kind === 'LBRACE') {
    if (keys.length === 0) throw new HclError(token.at, 'expected: IDENT | STRING got: LBRACE')
    return { keys, value: readObject(tokens, token.at, depth + 1), at }
  }
  if (token.kind === 'ASSIGN') {
    if (keys.length === 0) throw new HclError(token.at, 'no object keys found!')
    if (keys.length > 1) throw new HclError(token.at, 'nested object expected: LBRACE got: ASSIGN')
    const first = tokens.next()
    return first.kind === 'EOF' ? undefined : { keys, value: readValue(tokens, first, depth), at }
  }
  if (keys.length > 0 && ['EOF', 'RBRACE'].includes(token.kind)) {
    const written = names.map(({ kind, text }) => (kind === 'STRING' ? `"${text}"` : text)).join(' ')
    throw new HclError(token.at, `key '${written}' expected start of object ('{') or assignment ('=')`)
  }
  if (token.kind === 'EOF') return undefined
  throw new HclError(token.at, `expected: IDENT | STRING | ASSIGN | LBRACE got: ${token.kind}`)
}

function readValue(tokens: Tokens, first: Token, depth: number): HclValue {
  if (first.kind === 'LBRACE') return readObject(tokens, first.at, depth + 1)
  if (first.kind === 'LBRACK') return readList(tokens, first.at, depth + 1)
  const literal = literalOf(first)
  if (literal) return literal
  throw unexpected(first, `Unknown token: ${first.at.line}:${first.at.column} ${first.kind} ${first.text}`)
}

function readObject(tokens: Tokens, at: Position, depth: number): HclValue {
  checkNesting(depth, at)
  const items = readItems(tokens, depth)
  const closing = tokens.next()
  if (closing.kind !== 'RBRACE') throw new HclError(closing.at, `object expected closing RBRACE got: ${closing.kind}`)
  return { kind: 'object', items, at }
}

function readList(tokens: Tokens, at: Position, depth: number): HclValue {
  checkNesting(depth, at)
  const values: HclValue[] = []
  let needsComma = false
  for (let token = tokens.next(); token.kind !== 'RBRACK'; token = tokens.next()) {
    if (token.kind === 'COMMA') {
      needsComma = false
      continue
    }
    if (needsComma) throw unexpected(token, `error parsing list, expected comma or list end, got: ${token.kind}`)
    if (!literalOf(token) && !['LBRACE', 'LBRACK'].includes(token.kind)) {
      throw unexpected(token, `unexpected token while parsing list: ${token.kind}`)
    }
    values.push(readValue(tokens, token, depth))
    needsComma = token.kind !== 'LBRACK'
  }
  return { kind: 'list', values, at }
}
