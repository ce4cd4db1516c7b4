// The keys of a file in HCL or JSON, with their lines. Nothing is refused, so a broken file or a template has one too.
import { LIMITS } from '../limits.ts'

/** A block, an argument, or a member of an object. Each object in a list is an entry of its own, under the list's key. */
export interface Entry {
  key: string
  labels: string[]
  line: number
  /** The first word or string after its `=` or `:`. */
  value?: string
  /** The words and strings in its list. */
  items?: string[]
  /** Set if it has braces. */
  entries?: Entry[]
}

const TOKEN =
  /\s+|#.*|\/\/.*|\/\*[^]*?(?:\*\/|$)|<<-? ?([\w-]+)[ \t]*(?=\n)|"[^"\\\n]*(?:\\.[^"\\\n]*)*"?|[\w$.-]+|[^]/y

interface Token {
  /** A string's is without its quotes. */
  text: string
  kind: 'word' | 'string' | 'sign'
  line: number
  /** The offset after it. */
  end: number
}

/** Without comments and heredocs. A line's end is a sign. */
export function* tokensOf(source: string): Iterable<Token> {
  let line = 1
  for (let at = 0; at < source.length;) {
    TOKEN.lastIndex = at
    const [first = '', marker] = TOKEN.exec(source) ?? []
    const text = marker ? heredocAt(source, at, marker) : first
    at += text.length
    if (text.startsWith('"')) yield { text: text.slice(1).replace(/"$/, ''), kind: 'string', line, end: at }
    else if (marker) yield { text: '', kind: 'string', line, end: at }
    else if (!/^(\s|#|\/[/*])/.test(text)) yield { text, kind: /^[\w$.-]/.test(text) ? 'word' : 'sign', line, end: at }
    if (!text.includes('\n')) continue
    yield { text: '\n', kind: 'sign', line, end: at }
    line += text.split('\n').length - 1
  }
}

function heredocAt(source: string, start: number, marker: string): string {
  const end = new RegExp(`\\n[ \\t]*${marker}[ \\t]*(?=\\n|$)`, 'g')
  end.lastIndex = start
  return source.slice(start, end.test(source) ? end.lastIndex : undefined)
}

/** The entries at the top. Those of a JSON object, or of the objects in a JSON list, count as being there. */
export function outlineOf(source: string): Entry[] {
  const top: Entry[] = []
  /** For each bracket that is open: where new entries go, and whose list it is, if it is one. */
  const open: { entries: Entry[]; list?: { of?: Entry } }[] = []
  let entry: Entry | undefined
  let isAssigned = false
  for (const { text, kind, line } of tokensOf(source)) {
    const { entries = top, list } = open.at(-1) ?? {}
    if (kind !== 'sign') {
      if (list?.of) (list.of.items ??= []).push(text)
      if (list) continue
      if (!entry) entries.push((entry = { key: text, labels: [], line }))
      else if (isAssigned) entry.value ??= text
      else entry.labels.push(text)
      continue
    }
    if (text === '=' || text === ':') isAssigned = entry !== undefined
    if (text === '[') open.push({ entries, list: list ?? { of: entry } })
    if (text === '{') open.push({ entries: bodyOf(list ? list.of : entry, entries, line) })
    if (text === '}' || text === ']') open.pop()
    if (open.length > 2 * LIMITS.nesting) break
    if ('{}[],\n'.includes(text)) [entry, isAssigned] = [undefined, false]
  }
  return top
}

function bodyOf(owner: Entry | undefined, siblings: Entry[], line: number): Entry[] {
  if (!owner) return siblings
  const entries: Entry[] = []
  if (owner.entries) siblings.push({ ...owner, line, entries })
  else owner.entries = entries
  return entries
}

/** So that `access_mode` in a job file is `AccessMode` in the API's JSON. */
export function foldKey(key: string): string {
  return key.toLowerCase().replaceAll('_', '')
}

export function withKey(entries: readonly Entry[] = [], ...keys: string[]): Entry[] {
  const wanted = keys.map(foldKey)
  return entries.filter(({ key }) => wanted.includes(foldKey(key)))
}

/** The entries at every depth, in the order of the file. */
export function flattened(entries: readonly Entry[] = []): Entry[] {
  return entries.flatMap((entry) => [entry, ...flattened(entry.entries)])
}
