// The dashboard's search. A list is searched through the very rows that it shows, so the two cannot disagree.
import type { VolumeName } from '../../domain/volumes/volume.ts'
import { formatBinarySize } from '../../lang/size.ts'

/** What is asked of a list. */
export interface Selection {
  /** Words that a row must all hold, in any case. A word in double quotes must not be part of a longer name. */
  search: string
  limit: number
  /** Leaves only the rows that are about this CSI volume. */
  volume?: VolumeName
}

export interface Selected<Row> {
  /** Of all that match. */
  total: number
  rows: Row[]
}

export function select<Row>(
  rows: Row[],
  { search, limit }: Selection,
  textsOf: (row: Row) => unknown = (row) => row,
): Selected<Row> {
  const tests = [...folded(search).matchAll(/"([^"]+)"?|[^\s"]+/g)].map(([word, quoted]) =>
    quoted ? (text: string) => holdsName(text, quoted) : (text: string) => text.includes(word),
  )
  const matches = (row: Row): boolean => {
    const text = folded(textOf(textsOf(row)))
    return tests.every((test) => test(text))
  }
  const matching = tests.length > 0 ? rows.filter(matches) : rows
  return { total: matching.length, rows: matching.slice(0, limit) }
}

/** For rows that are costly to make. Without a search, only those that are shown are made. */
export function selectByKey<Key, Row>(
  keys: Key[],
  selection: Selection,
  rowOf: (key: Key) => Row | undefined,
  textsOf?: (row: Row) => unknown,
): Selected<Row> {
  const rowsOf = (some: Key[]): Row[] => some.flatMap((key) => rowOf(key) ?? [])
  if (selection.search) return select(rowsOf(keys), selection, textsOf)
  return { total: keys.length, rows: rowsOf(keys.slice(0, selection.limit)) }
}

export function isSameVolume(volume: VolumeName, namespace?: string | null, id?: string | null): boolean {
  return volume.namespace === namespace && volume.id === id
}

function folded(text: string): string {
  return text.normalize().toLowerCase()
}

/** All of a value's texts and numbers. Sizes and tallies are written as on the page. */
function textOf(value: unknown, key = ''): string {
  if (typeof value === 'string') return value
  if (typeof value === 'number') return key === 'bytes' ? formatBinarySize(value) : String(value)
  if (typeof value !== 'object' || value === null) return ''
  const entries = Object.entries(value)
  return entries.map(([name, item]) => (key === 'counts' ? `${item} ${name}` : textOf(item, name))).join('\n')
}

const PART_OF_NAME = /[\p{L}\p{N}_-]/u

function holdsName(text: string, name: string): boolean {
  for (let at = text.indexOf(name); at >= 0; at = text.indexOf(name, at + 1)) {
    if (!PART_OF_NAME.test(text.charAt(at - 1) + text.charAt(at + name.length))) return true
  }
  return false
}
