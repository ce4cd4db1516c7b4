import { matchesGlob } from '../lang/glob.ts'
import { RETAINED } from '../lang/limits.ts'
import {
  bool,
  described,
  int,
  list,
  nullable,
  object,
  oneOf,
  optional,
  record,
  string,
  time,
  type Of,
} from '../lang/shape/shape.ts'
import { formatTime } from '../lang/time.ts'
import { callShape, sinceFilter, type CallLog, type RequestId } from './calls.ts'
import { pathPattern } from './route-spec.ts'

/** The status of a request that got no reply: its client gave up, or a fault dropped the connection. */
export const NO_REPLY = 0

export const journalEntryShape = object(
  {
    time: described(time, 'When it was answered, by the emulated clock'),
    method: string,
    path: string,
    query: described(record(string), "Nomad's own parameters, less filter, which could spell out a secret"),
    status: described(int, '0 when the client gave up, or the connection was dropped'),
    error: described(nullable(string), 'The text of a refusal, or why there was no reply'),
    accessor: nullable(string),
    hint: nullable(string),
    calls: list(callShape),
  },
  'JournalEntry',
)

export const journalFilterShape = object({
  failed: optional(bool, 'Only those that were refused or got no reply, or with `false` only the others'),
  method: optional(string, 'Only those with this method'),
  path: optional(pathPattern, 'Only those to this path, in which * matches anything'),
  since: sinceFilter,
})

export const subjectShape = object(
  {
    kind: described(oneOf(['job', 'volume', 'host volume', 'snapshot', 'name']), '`name` for any other record'),
    name: string,
    namespace: string,
  },
  'Subject',
)

/** What a write is about. */
export type Subject = Of<typeof subjectShape>
export type JournalEntry = Of<typeof journalEntryShape>
type JournalFilter = Of<typeof journalFilterShape>

/** An entry as it is kept. Its time and query are spelt out only when someone looks, which spares every request. */
export type Noted = Omit<JournalEntry, 'time' | 'query' | 'calls'> & {
  at: number
  search: string
  /** Of its CSI calls, if it made any. */
  cause: RequestId | undefined
  /** For the dashboard. */
  subjects?: Subject[]
  /** How many CSI calls had been answered by then, which gives it its place among them. */
  callsBefore?: number
}

const KEPT_TEXT = 1024
const KEPT_SUBJECTS = 6
const SHOWN_PARAMETERS = new Set(
  `all force index namespace next_token node node_id per_page plugin_id prefix purge region reverse snapshot_id stale
   topic type wait`.split(/\s+/),
)

/** What the program under test asks for, as opposed to the test's own arrangements. */
export function isUnderTest(path: string): boolean {
  return path.startsWith('/v1/') || path.startsWith('/_mock/claims')
}

/** The latest requests, in a ring. */
export class Journal {
  readonly #calls: CallLog
  #ring: Noted[] = []
  #added = 0

  constructor(calls: CallLog) {
    this.#calls = calls
  }

  /** `urlLength` is that of the text that the path and the query are slices of. */
  add(entry: Noted, urlLength: number): void {
    if (urlLength > KEPT_TEXT) {
      entry.path = shortCopy(entry.path)
      entry.search = shortCopy(entry.search)
    }
    entry.error &&= shortCopy(entry.error)
    entry.subjects &&= entry.subjects
      .slice(0, KEPT_SUBJECTS)
      .map(({ kind, name, namespace }) => ({ kind, name: shortCopy(name), namespace: shortCopy(namespace) }))
    entry.callsBefore = this.#calls.added
    this.#ring[this.#added++ % RETAINED.entries] = entry
  }

  /** All that it holds, oldest first, and how many have made room for them. */
  noted(): { entries: Noted[]; firstNumber: number } {
    const oldest = this.#added % RETAINED.entries
    const entries = [...this.#ring.slice(oldest), ...this.#ring.slice(0, oldest)]
    return { entries, firstNumber: this.#added - entries.length }
  }

  /** The last `count` that pass the filter, oldest first. */
  list(filter: JournalFilter = {}, count: number = RETAINED.entries): JournalEntry[] {
    const wanted = this.noted().entries.filter((entry) => passes(entry, filter))
    const shown = wanted.slice(Math.max(0, wanted.length - count))
    const calls = this.#calls.byCause(new Set(shown.map(({ cause }) => cause)))
    return shown.map(({ at, method, path, search, cause, subjects, callsBefore, ...rest }) => {
      const query = shownQuery(search)
      return { time: formatTime(at), method, path, query, ...rest, calls: calls.get(cause) ?? [] }
    })
  }

  clear(): void {
    this.#ring = []
    this.#added = 0
  }
}

export function shownQuery(search: string): Record<string, string> {
  return Object.fromEntries([...new URLSearchParams(search)].filter(([name]) => SHOWN_PARAMETERS.has(name)))
}

export function hasFailed({ status }: Noted): boolean {
  return status === NO_REPLY || status >= 400
}

function passes(entry: Noted, { failed, method, path, since = 0 }: JournalFilter): boolean {
  return (
    entry.at >= since &&
    (failed === undefined || failed === hasFailed(entry)) &&
    (method === undefined || method.toUpperCase() === entry.method) &&
    (path === undefined || matchesGlob(path, entry.path))
  )
}

// A slice would keep the whole text alive.
function shortCopy(text: string): string {
  return Buffer.from(text.slice(0, KEPT_TEXT)).toString()
}
