// Replaces what varies from run to run with placeholders. Everything else in a reply is compared as it came.
import { stringifyExact } from '../../support/exact-json.ts'
import { marked, unnumbered } from './indexes.ts'

/** A field is named by the end of its path, lists left out: `Attributes`, or `Member.Tags.port`. */
export interface NormaliseOptions {
  /** Lists whose order Nomad leaves to chance or to random IDs. `true` stands for the whole body. */
  unordered?: true | string[]
  /** Fields that describe the machine that Nomad ran on. Only their presence is compared. */
  hostFacts?: string[]
  /** IDs, times and indexes inside texts, where the general rules cannot recognise them. */
  mask?: [pattern: RegExp, placeholder: string][]
}

const UUID = /(?!0{8})[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}/g // a scenario's own UUIDs start with zeros
const RFC_3339 = /\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[+-]\d\d:\d\d)/g
const RECENT_MS = 3 * 24 * 3600 * 1000
const TIME_UNITS_PER_MS = { s: 1e-3, ms: 1, ns: 1e6 }

/** Go maps come in random order. Most give themselves away by their keys; these may have keys that look like fields. */
const MAP_FIELDS = ['Config', 'Context', 'Env', 'Meta', 'Parameters', 'Segments', 'VolumeContext', 'Secrets', 'Target']
const FIELD_NAME = /^[A-Z][A-Za-z0-9]*$/

const isRecent = (ms: number) => Math.abs(ms - Date.now()) < RECENT_MS
const isNamed = (path: string, names: string[] = []) => names.some((name) => path.endsWith(`.${name}`))
const compareText = (a: string, b: string) => Number(a > b) - Number(a < b)

function normaliseNumber(value: number | bigint, path: string) {
  if (/index$/i.test(path)) return value ? marked(value) : value
  if (!/(Time|Timestamp|At|RequireProgressBy)$/.test(path)) return value
  const unit = Object.entries(TIME_UNITS_PER_MS).find(([, perMs]) => isRecent(Number(value) / perMs))
  return unit ? `<time:${unit[0]}>` : value
}

export class Normaliser {
  /** Each ID keeps one placeholder through a scenario, so replies must agree on which things are the same. */
  readonly #placeholders = new Map<string, string>()
  #numbered = 0

  name(id: string, name: string): void {
    this.#placeholders.set(id, `<${name}>`)
  }

  normalise(value: unknown, options: NormaliseOptions = {}): any {
    const steady = this.#steady(value, '', options)
    return mapTexts(steady, (text) => text.replace(UUID, (id) => this.#placeholderFor(id)))
  }

  /** Replaces the IDs in `text` without giving a number to those that are new. */
  withKnownIds(text: string): string {
    return text.replace(UUID, (id) => this.#placeholders.get(id) ?? '<id>')
  }

  #placeholderFor(id: string): string {
    if (!this.#placeholders.has(id)) this.name(id, `id-${++this.#numbered}`)
    return this.#placeholders.get(id) as string
  }

  /** Settles order, times and indexes. IDs are numbered afterwards, since their numbers depend on the order. */
  #steady(value: any, path: string, options: NormaliseOptions): unknown {
    if (isNamed(path, options.hostFacts)) return '<host>'
    if (typeof value === 'number' || typeof value === 'bigint') return normaliseNumber(value, path)
    if (typeof value === 'string') return normaliseText(value, options)
    if (value === null || typeof value !== 'object') return value

    if (Array.isArray(value)) {
      const { unordered = [] } = options
      const isUnordered = isNamed(path, ['Allocations']) || (unordered === true ? !path : isNamed(path, unordered))
      const steadyItems = (items: any[]) => items.map((item) => this.#steady(item, path, options))
      if (!isUnordered) return steadyItems(value)
      return this.#sorted(steadyItems(value.toSorted((a, b) => a?.CreateIndex - b?.CreateIndex)))
    }

    const entries = Object.entries(value).map(([key, item]) => [key, this.#steady(item, `${path}.${key}`, options)])
    const isStruct = !isNamed(path, MAP_FIELDS) && Object.keys(value).every((key) => FIELD_NAME.test(key))
    return Object.fromEntries(isStruct ? entries : this.#sorted(entries))
  }

  #sorted<T>(items: T[]): T[] {
    const sortKey = (item: T) => this.withKnownIds(unnumbered(stringifyExact(item)))
    return items.toSorted((a, b) => compareText(sortKey(a), sortKey(b)))
  }
}

function normaliseText(text: string, { mask = [] }: NormaliseOptions): string {
  return mask
    .reduce((masked, [pattern, placeholder]) => masked.replace(pattern, placeholder), text)
    .replace(RFC_3339, (time) => (isRecent(Date.parse(time)) ? '<time>' : time))
    .replace(/127\.0\.0\.1:\d+/g, '127.0.0.1:<port>')
    .replace(/(?<=index:? )[1-9]\d*/g, marked)
}

function mapTexts(value: unknown, change: (text: string) => string): unknown {
  if (typeof value === 'string') return change(value)
  if (Array.isArray(value)) return value.map((item) => mapTexts(item, change))
  if (value === null || typeof value !== 'object') return value
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [change(key), mapTexts(item, change)]))
}
