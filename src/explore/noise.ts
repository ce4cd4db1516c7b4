// Tells the names that a tool has made up from those that it means. Here and in all of this folder, a name stands in
// double quotes within the text that describes a request or a part of the world.
import { replaceUuids } from '../runtime/ids.ts'

const QUOTED = /"(?:[^"\\]|\\.)*"/g
const WORD = /[\p{L}\p{N}]+/gu
// Two runs in a row may well share a date, a second or a seeded ID, which a later run does not.
const ID_OR_TIME = /\d{4}-\d\d-\d\d|\d\d:\d\d:\d\d|[\da-f]{8,}|\d{6,}/gi
// A made-up part takes the numbers after it along, as a date does its time of day.
const GENERATED_RUN = /\*(?:[-_.:T]*(?:\*|\d+Z?(?![\p{L}\p{N}])))*/gu

export const quote = (name: string): string => JSON.stringify(name)

export function namesIn(text: string): string[] {
  return (text.match(QUOTED) ?? []).map((quoted) => JSON.parse(quoted) as string)
}

/** For the eye: a path needs no quotes. */
export function unquotedPath(text: string): string {
  return text.replace(QUOTED, (quoted, at: number) => (text[at - 1] === '/' ? quoted.slice(1, -1) : quoted))
}

/** The text without its names, which is the same for things of one sort. */
export function withoutNames(text: string): string {
  return text.replace(QUOTED, '""')
}

export class Noise {
  readonly #given: ReadonlySet<string>
  readonly #stableNames: ReadonlySet<string>
  readonly #stableWords: ReadonlySet<string>

  /** `given` holds the names and values of the starting world, and each of `runs` the names that one clean run used. */
  constructor(given: readonly string[], runs: readonly (readonly string[])[]) {
    const names = runs.map((used) => used.map(withoutIdWords))
    // A number or a lone letter turns up in a made-up name by chance.
    const wordsOf = (name: string): string[] => name.match(WORD)?.filter((word) => /\D/.test(word) && word[1]) ?? []
    this.#given = new Set(given)
    this.#stableNames = inAll(names)
    this.#stableWords = inAll(names.map((used) => used.flatMap(wordsOf)))
  }

  /** Puts `*` in the place of whatever is made up in the names of a text. */
  mask(text: string): string {
    return text.replace(QUOTED, (quoted) => quote(this.maskName(JSON.parse(quoted) as string)))
  }

  /** For a value that is no name, and in which only IDs and times are taken to be made up. */
  maskValue(value: string): string {
    return this.#given.has(value) ? value : withoutIds(value)
  }

  maskName(name: string): string {
    if (this.#given.has(name)) return name
    const plain = withoutIdWords(name)
    if (this.#stableNames.has(plain)) return plain
    const masked = plain.replace(WORD, (word) => (this.#stableWords.has(word) ? word : '*')).replace(GENERATED_RUN, '*')
    // Random text may begin or end with a dash of its own.
    return masked.replace(/(?<=^|[-_])[-_]+(?=\*)|(?<=\*)[-_]+(?=$|[-_])/g, '')
  }
}

function inAll([first = [], ...others]: readonly (readonly string[])[]): Set<string> {
  const sets = others.map((texts) => new Set(texts))
  return new Set(first.filter((text) => sets.every((set) => set.has(text))))
}

/** A word goes whole, so that `snap123456` and `snap12345` are alike, though only the first looks like an ID. */
function withoutIdWords(name: string): string {
  return withoutIds(name)
    .replace(/[\p{L}\p{N}*]+/gu, (word) => (word.includes('*') ? '*' : word))
    .replace(GENERATED_RUN, '*')
}

function withoutIds(text: string): string {
  return replaceUuids(text, () => '*')
    .replace(ID_OR_TIME, '*')
    .replace(GENERATED_RUN, '*')
}
