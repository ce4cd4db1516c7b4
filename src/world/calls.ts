// The CSI calls that a world's plugins were sent, whatever caused them.
import { GRPC_CODE_NAMES, RPCS } from '../domain/plugins/grpc.ts'
import type { VolumeName } from '../domain/volumes/volume.ts'
import type { CsiCall } from '../driver/driver.ts'
import { groupBy } from '../lang/collections.ts'
import { matchesGlob } from '../lang/glob.ts'
import { decodeOwnJson, encodeJson } from '../lang/json/encode.ts'
import { RETAINED } from '../lang/limits.ts'
import {
  anything,
  bool,
  converted,
  described,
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
import { formatTime, parseTime } from '../lang/time.ts'
import type { Clock } from '../runtime/clock.ts'

export const callShape = object(
  {
    time: described(time, 'When it was answered, by the emulated clock'),
    rpc: oneOf(RPCS),
    plugin: string,
    code: oneOf(['OK', ...GRPC_CODE_NAMES]),
    secretKeys: list(string),
    volume: described(nullable(string), "Nomad's ID of the volume, for a call that is about one"),
    request: described(record(anything), "The call's fields, less its secrets and mount flags"),
  },
  'CsiCall',
)

export const sinceFilter = optional(converted(time, parseTime), 'Only from this time on, by the emulated clock')

export const callFilterShape = object({
  rpc: optional(oneOf(RPCS), 'Only calls of this kind'),
  plugin: optional(string, 'Only calls to this plugin'),
  volume: optional(string, "Only calls about this volume, by Nomad's ID, in which * matches anything"),
  failed: optional(bool, 'Only those that failed, or with `false` only the others'),
  since: sinceFilter,
})

export type LoggedCall = Of<typeof callShape>
type CallFilter = Of<typeof callFilterShape>

/** Whose calls they are: a request, which the journal asks for them by. */
export type RequestId = symbol

export interface CallRecord {
  /** Rises with each call. */
  number: number
  failed: boolean
  at: number
  cause: RequestId | undefined
  /** As a text its size is known, and it keeps no part of a request's body alive. */
  json: string
}

// Roughly what the objects around a text take.
const OVERHEAD_BYTES = 100

/** The latest calls, up to a size. */
export class CallLog {
  /** Hides what else must not be kept, such as a token's secret that was sent as a parameter. */
  redact = (json: string): string => json
  readonly #clock: Clock
  #records: CallRecord[] = []
  #added = 0
  #bytes = 0
  #cleared = 0

  constructor(clock: Clock) {
    this.#clock = clock
  }

  /** The `number` that the next call gets. */
  get added(): number {
    return this.#added
  }

  add({ rpc, plugin, volume, namespace, code, request }: CsiCall, cause?: RequestId): void {
    const secretKeys = 'secrets' in request ? request.secrets.keys() : []
    const shown = { ...request, secrets: undefined }
    const json = this.redact(
      encodeJson({ rpc, plugin, volume: volume ?? null, namespace, code, secretKeys, request: shown }),
    )
    this.#records.push({ number: this.#added++, failed: code !== 'OK', at: this.#clock.now(), cause, json })
    this.#bytes += json.length + OVERHEAD_BYTES
    if (this.#bytes > RETAINED.bytes) this.#makeRoom()
  }

  /** Oldest first. */
  list({ rpc, plugin, volume, failed, since = 0 }: CallFilter = {}): LoggedCall[] {
    const passes = (call: LoggedCall): boolean =>
      (rpc ?? call.rpc) === call.rpc &&
      (plugin ?? call.plugin) === call.plugin &&
      (volume === undefined || (call.volume !== null && matchesGlob(volume, call.volume))) &&
      (failed === undefined || failed === (call.code !== 'OK'))
    return this.#records
      .slice(this.#cleared)
      .filter(({ at }) => at >= since)
      .map(shownCall)
      .filter(passes)
  }

  /** Oldest first, and not yet decoded. */
  records(): readonly CallRecord[] {
    return this.#records
  }

  byCause(causes: ReadonlySet<RequestId | undefined>): Map<RequestId | undefined, LoggedCall[]> {
    const groups = groupBy(
      this.#records.filter(({ cause }) => cause && causes.has(cause)),
      ({ cause }) => cause,
    )
    return new Map([...groups].map(([cause, records]) => [cause, records.map(shownCall)]))
  }

  /** The journal's entries keep theirs. */
  clearList(): void {
    this.#cleared = this.#records.length
  }

  clear(): void {
    this.#records = []
    this.#bytes = this.#cleared = 0
  }

  /** Drops an eighth at a time, so that a full log does not shift for every call. */
  #makeRoom(): void {
    let count = 0
    for (const { json } of this.#records) {
      if (this.#bytes <= RETAINED.bytes * (7 / 8)) break
      this.#bytes -= json.length + OVERHEAD_BYTES
      count++
    }
    this.#records.splice(0, count)
    this.#cleared = Math.max(0, this.#cleared - count)
  }
}

type StoredCall = Omit<LoggedCall, 'time'> & { namespace?: string }

export function shownCall({ at, json }: CallRecord): LoggedCall {
  const { namespace, ...call } = decodeOwnJson<StoredCall>(json)
  return { time: formatTime(at), ...call }
}

export function isCallAbout({ id, namespace }: VolumeName): (call: CallRecord) => boolean {
  const encodedId = encodeJson(id)
  return ({ json }) => {
    const call = json.includes(encodedId) ? decodeOwnJson<StoredCall>(json) : undefined
    return call?.volume === id && call.namespace === namespace
  }
}
