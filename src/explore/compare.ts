// How the world after a trial differs from that after a clean run.
import { groupBy } from '../lang/collections.ts'
import type { Item, Summary } from './item.ts'
import type { Noise } from './noise.ts'

const MOST_FIELDS = 3

/** The end of a clean run, less whatever differs from one such run to the next. */
export class Baseline {
  /** What the clean runs disagree on that cannot be passed over: which things there are. */
  readonly disagreements: string[]
  readonly #noise: Noise
  readonly #items: Item[]
  /** By subject, the topics and fields that vary. */
  readonly #varying = new Map<string, Set<string>>()
  /** By subject, the maps whose keys vary, such as `Meta.`. */
  readonly #varyingMaps = new Map<string, string[]>()

  constructor([first = [], ...others]: readonly Summary[], noise: Noise) {
    this.#noise = noise
    this.#items = this.#masked(first)
    const matches = others.map((other) => this.#match(other))
    for (const [clean, other] of matches.flatMap(({ pairs }) => pairs)) {
      const maps = mapsWithOtherKeys(clean.values, other.values)
      this.#varyingMaps.set(clean.subject, [...(this.#varyingMaps.get(clean.subject) ?? []), ...maps])
      const varying = [...this.#differing(clean, other, 'facts'), ...this.#differing(clean, other, 'values')]
      this.#varying.set(clean.subject, new Set([...(this.#varying.get(clean.subject) ?? []), ...varying]))
    }
    const isThing = ({ isHazard }: Item): boolean => !isHazard
    this.disagreements = matches.flatMap(({ missing, extra }) => describeUnmatched(missing, extra.filter(isThing)))
    this.#items.push(...matches.flatMap(({ extra }) => extra.filter(({ isHazard }) => isHazard)))
  }

  /** In plain words, and in an order that does not depend on that of the requests. */
  differences(summary: Summary): string[] {
    const { pairs, missing, extra } = this.#match(summary)
    const changes = pairs.flatMap(([clean, item]) => this.#describeChanges(clean, item))
    return [...describeUnmatched(missing, extra), ...new Set(changes.sort())]
  }

  #masked(summary: Summary): Item[] {
    const noise = this.#noise
    const mapValues = (texts: Item['facts'] = {}, change: (text: string) => string): Item['facts'] =>
      Object.fromEntries(Object.entries(texts).map(([key, text]) => [key, change(text)]))
    return summary.map(({ subject, facts, values, isHazard }) => ({
      subject: noise.mask(subject),
      facts: mapValues(facts, (fact) => noise.mask(fact)),
      values: mapValues(values, (value) => noise.maskValue(value)),
      isHazard,
    }))
  }

  /** Of the things with one subject, those that are alike are paired first. */
  #match(summary: Summary): { pairs: [clean: Item, item: Item][]; missing: Item[]; extra: Item[] } {
    const pairs: [Item, Item][] = []
    const unpaired = groupBy(this.#masked(summary), ({ subject }) => subject) as Map<string, Item[]>
    const pairWith = (clean: Item, candidates: Item[] = [], fits = (_item: Item): boolean => true): boolean => {
      const at = candidates.findIndex(fits)
      if (at >= 0) pairs.push([clean, candidates.splice(at, 1)[0] as Item])
      return at >= 0
    }
    const missing = this.#items
      .filter(
        (clean) => !pairWith(clean, unpaired.get(clean.subject), (item) => !this.#describeChanges(clean, item)[0]),
      )
      .filter((clean) => !pairWith(clean, unpaired.get(clean.subject)))
      .filter((clean) => !clean.isHazard)
    const known = new Set(this.#items.map(({ subject }) => subject))
    const extra = [...unpaired.values()].flat().filter(({ isHazard, subject }) => !isHazard || !known.has(subject))
    return { pairs, missing, extra }
  }

  #differing(clean: Item, item: Item, part: 'facts' | 'values'): string[] {
    const [expected = {}, actual = {}] = [clean[part], item[part]]
    const varying = this.#varying.get(clean.subject)
    const maps = this.#varyingMaps.get(clean.subject) ?? []
    const isNoise = (key: string): boolean =>
      varying?.has(key) || (!(key in expected) && maps.some((map) => key.startsWith(map)))
    return Object.keys({ ...expected, ...actual }).filter((key) => expected[key] !== actual[key] && !isNoise(key))
  }

  #describeChanges(clean: Item, item: Item): string[] {
    const { subject } = clean
    const topics = this.#differing(clean, item, 'facts').filter((topic) => clean.facts?.[topic] && item.facts?.[topic])
    const fields = this.#differing(clean, item, 'values').sort()
    const more = fields.length > MOST_FIELDS ? ` and ${fields.length - MOST_FIELDS} more` : ''
    return [
      ...topics.map((topic) => `${subject} ${item.facts?.[topic]}; after a clean run it ${clean.facts?.[topic]}`),
      ...(fields.length > 0 ? [`${subject} differs in ${fields.slice(0, MOST_FIELDS).join(', ')}${more}`] : []),
    ]
  }
}

/** For each field that `first` lacks, the longest beginning of its path that `first` has too. */
function mapsWithOtherKeys(first: Item['values'] = {}, second: Item['values'] = {}): string[] {
  const parentsOf = (path: string): string[] => [...path.matchAll(/\./g)].map(({ index }) => path.slice(0, index + 1))
  const known = new Set(Object.keys(first).flatMap(parentsOf))
  const added = Object.keys(second).filter((path) => !(path in first))
  return [...new Set(added.flatMap((path) => parentsOf(path).findLast((parent) => known.has(parent)) ?? []))]
}

/** A difference, less the number of things that it holds for. */
export function withoutCount(difference: string): string {
  return difference.replace(/ \(\d+ times\)$/, '')
}

function describeUnmatched(missing: readonly Item[], extra: readonly Item[]): string[] {
  const counted = (items: readonly Item[], words: (subject: string) => string): string[] =>
    [...groupBy(items, ({ subject }) => subject)]
      .map(([subject, { length }]) => `${words(subject)}${length > 1 ? ` (${length} times)` : ''}`)
      .sort()
  const hazards = new Set(extra.filter(({ isHazard }) => isHazard).map(({ subject }) => subject))
  return [
    ...[...hazards].sort(),
    ...counted(missing, (subject) => `${subject} is missing`),
    ...counted(
      extra.filter(({ isHazard }) => !isHazard),
      (subject) => `there is an extra ${subject}`,
    ),
  ]
}
