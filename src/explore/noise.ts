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

/** The text without its names, which is the same for things of one sort. */
export function withoutNames(text: string): string {
  return text.replace(QUOTED, '""')
}

export class Noise {
  readonly #given: ReadonlySet<string>
  readonly #stableWords: ReadonlySet<string>

  /** `given` holds the names and values of the starting world, and each of `runs` the names that one clean run used. */
  constructor(given: readonly string[], runs: readonly (readonly string[])[]) {
    const wordsOf = (names: readonly string[]): Set<string> =>
      new Set(names.flatMap((name) => withoutIds(name).match(WORD) ?? []))
    const [first = [], ...others] = runs.map(wordsOf)
    this.#given = new Set(given)
    this.#stableWords = new Set([...first].filter((word) => others.every((words) => words.has(word))))
  }

  /** Puts `*` in the place of whatever is made up in the names of a text. */
  mask(text: string): string {
    return text.replace(QUOTED, (quoted) => quote(this.#maskName(JSON.parse(quoted) as string)))
  }

  /** For a value that is no name, and in which only IDs and times are taken to be made up. */
  maskValue(value: string): string {
    return this.#given.has(value) ? value : withoutIds(value)
  }

  #maskName(name: string): string {
    if (this.#given.has(name)) return name
    const masked = withoutIds(name).replace(WORD, (word) => (this.#stableWords.has(word) ? word : '*'))
    return masked.replace(GENERATED_RUN, '*')
  }
}

function withoutIds(text: string): string {
  return replaceUuids(text, () => '*')
    .replace(ID_OR_TIME, '*')
    .replace(GENERATED_RUN, '*')
}
