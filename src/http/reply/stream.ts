// One reader of the event stream. A write only joins its queue. It is encoded when the reader is ready for it, and
// the encoding is shared by all readers.
import { expiresAt } from '../../domain/acl/token.ts'
import { roughSize } from '../../lang/json/size.ts'
import { LIMITS } from '../../lang/limits.ts'
import type { Kind, Write } from '../../store/changes.ts'
import { eventLine, type Event } from '../../wire/events/event.ts'
import { EventContext } from '../../world/event-context.ts'
import { servedAt } from '../request/served-at.ts'
import { lacking, reidentify } from '../rights.ts'
import type { RequestContext, Need } from '../route.ts'

const HEARTBEAT = '{}\n'
const HEARTBEAT_MS = 30_000
// A long queue or line goes out in slices, so that the reader's progress shows, and other requests get their turn.
const SLICE_BYTES = 256 * 1024
const KINDS_THAT_BEAR_ON_RIGHTS: readonly Kind[] = ['token', 'policy', 'role', 'namespace']

export interface Reader {
  needs: Need
  /** How often the reader gets an event: 0 if it is not wanted. */
  copiesOf(event: Event): number
  fromIndex: number
}

export function streamEvents(call: RequestContext, { needs, copiesOf, fromIndex }: Reader): void {
  const { response, world, cluster, caller } = call
  if (response.destroyed) return
  const address = servedAt(call)
  const backlog = new Backlog(writesFrom(fromIndex, world.watchers.recentWrites))
  let context: EventContext | undefined
  const contextNow = (): EventContext => (context ??= new EventContext(cluster.store, () => backlog.laterWrites))
  const lineOf = (write: Write): Iterator<string> => {
    context = undefined
    return eventLine(write, copiesOf, contextNow, address)
  }
  let unsent = Buffer.alloc(0)
  let pumping: NodeJS.Immediate | undefined

  function pumpSoon(): void {
    pumping ??= setImmediate(() => {
      pumping = undefined
      try {
        pump()
      } catch (error) {
        world.blueprint.onError(error)
        end()
      }
    })
  }

  function pump(): void {
    // An event is completed from the store, which an exclusive operation may have half rewritten.
    const { exclusiveWork } = world.operations
    if (exclusiveWork) return void exclusiveWork.then(() => isOver() || pumpSoon())
    if (!mayGoOn()) return end()
    if (response.writableNeedDrain) return backlog.isPastPatience() ? end() : undefined

    if (unsent.length === 0) unsent = Buffer.from(backlog.takeSlice(lineOf))
    if (unsent.length > 0) {
      response.write(unsent.subarray(0, SLICE_BYTES))
      world.lockstep?.noteNews()
    }
    unsent = unsent.length > SLICE_BYTES ? unsent.subarray(SLICE_BYTES) : Buffer.alloc(0)
    backlog.noteProgress()
    if (!response.writableNeedDrain && (unsent.length > 0 || !backlog.isEmpty)) pumpSoon()
  }

  /** Asked before each slice too, since a token that another region issued ends with no write in this one. */
  function mayGoOn(): boolean {
    if (!cluster.acl.enabled) return true
    reidentify(call)
    return !lacking(needs, call)
  }

  function hear(write: Write): void {
    backlog.add(write, response.writableNeedDrain)
    context = undefined
    pumpSoon()
    if (write.changes.some(({ kind }) => KINDS_THAT_BEAR_ON_RIGHTS.includes(kind)) && !mayGoOn()) end()
  }

  function beat(): void {
    if (!mayGoOn()) end()
    else if (unsent.length === 0 && backlog.isEmpty && !response.writableNeedDrain) response.write(HEARTBEAT)
  }

  // After a reset or a restore no series of events leads to the new state, so the reader must start again.
  const unwatch = world.watchers.add((notice) => (typeof notice === 'string' ? end() : hear(notice)))
  const heartbeat = setInterval(beat, HEARTBEAT_MS)
  const expiry = caller.token ? expiresAt(caller.token) : Infinity
  const cancelExpiry = expiry < Infinity ? cluster.clock.alarm(expiry + 1, end) : undefined
  const isOver = (): boolean => response.writableEnded || response.destroyed

  function end(): void {
    unwatch()
    cancelExpiry?.()
    clearInterval(heartbeat)
    clearImmediate(pumping)
    // A reader that has stopped reading would hold a gentle close open for ever.
    if (response.writableLength > 0) response.destroy()
    else response.end()
  }

  response.on('drain', pumpSoon).once('close', end)
  response.write(HEARTBEAT)
  pumpSoon()
}

/** Every write from the oldest unsent to the latest, wanted or not, and how far that leaves the reader behind. */
class Backlog {
  readonly #writes: Write[]
  /** The rough size of each write that came while the reader was not ready for more. */
  readonly #sizes = new Map<Write, number>()
  #unmeasured: Write[] = []
  #bytes = 0
  #bytesSinceProgress = 0
  /** The rest of the line of the write that was last taken. */
  #line: Iterator<string> | undefined
  #taken = 0

  constructor(writes: Write[]) {
    this.#writes = writes
  }

  get isEmpty(): boolean {
    return this.#writes.length === 0 && !this.#line
  }

  /** Those after the one whose line is being sent. */
  get laterWrites(): Write[] {
    return this.#writes.slice(this.#taken)
  }

  add(write: Write, isReaderBusy: boolean): void {
    this.#writes.push(write)
    if (isReaderBusy) this.#unmeasured.push(write)
  }

  noteProgress(): void {
    this.#bytesSinceProgress = 0
    this.#unmeasured = []
  }

  /** The writes that have just come do not count yet: however large, the reader has had no time for them. */
  isPastPatience(): boolean {
    if (this.#bytesSinceProgress > LIMITS.streamBacklogBytes || this.#bytes > LIMITS.streamQueueBytes) return true
    for (const write of this.#unmeasured.splice(0)) {
      const size = roughSize(write, LIMITS.streamQueueBytes)
      this.#sizes.set(write, size)
      this.#bytes += size
      this.#bytesSinceProgress += size
    }
    return false
  }

  /** Takes writes off the queue until their lines fill a slice, which may end within one. */
  takeSlice(lineOf: (write: Write) => Iterator<string>): string {
    let slice = ''
    while (slice.length < SLICE_BYTES) {
      const piece = this.#line?.next()
      if (piece?.done === false) {
        slice += piece.value
        continue
      }
      const write = this.#writes[this.#taken]
      this.#line = write && lineOf(write)
      if (!write) break
      this.#taken++
      this.#bytes -= this.#sizes.get(write) ?? 0
      this.#sizes.delete(write)
    }
    this.#writes.splice(0, this.#taken)
    this.#taken = 0
    return slice
  }
}

/** An index beyond the latest write gives that one, as on Nomad. */
function writesFrom(index: number, recent: readonly Write[]): Write[] {
  const writes = recent.filter((write) => write.index >= index)
  return writes.length > 0 ? writes : recent.slice(-1)
}
