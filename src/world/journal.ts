import { GRPC_CODE_NAMES, RPCS } from '../domain/plugins/grpc.ts'
import { LIMITS } from '../lang/limits.ts'
import { described, int, list, nullable, object, oneOf, record, string, type Of } from '../lang/shape/shape.ts'

const callShape = object({
  rpc: oneOf(RPCS),
  plugin: string,
  code: oneOf(['OK', ...GRPC_CODE_NAMES]),
  secretKeys: list(string),
})

export const journalEntryShape = object({
  method: string,
  path: string,
  query: described(record(string), "Nomad's own parameters, less filter, which could spell out a secret"),
  status: described(int, '0 when the connection was dropped'),
  accessor: nullable(string),
  hint: nullable(string),
  calls: list(callShape),
})

export type JournalCall = Of<typeof callShape>
export type JournalEntry = Of<typeof journalEntryShape>

/** An entry as it is kept. Its query is read only when someone looks, which spares every request the work. */
export type Noted = Omit<JournalEntry, 'query'> & { search: string }

const KEPT_TEXT = 1024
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
  #ring: Noted[] = []
  #next = 0

  add(entry: Noted): void {
    entry.path = shortened(entry.path)
    entry.search = shortened(entry.search)
    this.#ring[this.#next] = entry
    this.#next = (this.#next + 1) % LIMITS.journalEntries
  }

  /** The last `count`, oldest first. */
  list(count: number = LIMITS.journalEntries): JournalEntry[] {
    const oldestFirst = [...this.#ring.slice(this.#next), ...this.#ring.slice(0, this.#next)]
    return oldestFirst.slice(Math.max(0, oldestFirst.length - count)).map(({ method, path, search, ...rest }) => {
      const shown = [...new URLSearchParams(search)].filter(([name]) => SHOWN_PARAMETERS.has(name))
      return { method, path, query: Object.fromEntries(shown), ...rest }
    })
  }

  clear(): void {
    this.#ring = []
    this.#next = 0
  }
}

// A slice would keep the whole text alive, so it is copied.
function shortened(text: string): string {
  return text.length <= KEPT_TEXT ? text : Buffer.from(text.slice(0, KEPT_TEXT)).toString()
}
