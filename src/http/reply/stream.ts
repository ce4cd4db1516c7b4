// One reader of the event stream. A write only joins its queue. It is encoded when the reader is ready for it, and
// the encoding is shared by all readers.
import { expiresAt } from '../../domain/acl/token.ts'
import type { Kind, Write } from '../../store/changes.ts'
import { eventLine, type Event } from '../../wire/events/event.ts'
import { EventContext } from '../../world/event-context.ts'
import { servedAt } from '../request/served-at.ts'
import { lacking, reidentify } from '../rights.ts'
import type { RequestContext, Need } from '../route.ts'
import { Backlog } from './backlog.ts'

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
  const backlog = new Backlog()
  for (const write of writesFrom(fromIndex, world.watchers.recentWrites)) backlog.add(write)
  /** Only while there is a backlog, and once an event needs it: most are encoded already for another reader. */
  let context: EventContext | undefined
  const contextNow = (): EventContext => (context ??= new EventContext(cluster.store, backlog))
  /** The rest of the line of the write that was last taken. */
  let line: Iterator<string> | undefined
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
    if (response.writableNeedDrain) return backlog.isPastPatience ? end() : undefined

    if (unsent.length === 0) unsent = Buffer.from(takeSlice())
    if (unsent.length > 0) {
      response.write(unsent.subarray(0, SLICE_BYTES))
      world.lockstep?.restartTimeToAct()
    }
    unsent = unsent.length > SLICE_BYTES ? unsent.subarray(SLICE_BYTES) : Buffer.alloc(0)
    backlog.noteProgress()
    if (!response.writableNeedDrain && !hasSentAll()) pumpSoon()
  }

  /** Takes writes off the backlog until their lines fill a slice, which may end within one. */
  function takeSlice(): string {
    let slice = ''
    while (slice.length < SLICE_BYTES) {
      const piece = line?.next()
      if (piece?.done === false) {
        slice += piece.value
        continue
      }
      const write = backlog.take()
      if (!write) {
        line = context = undefined
        break
      }
      context?.moveTo(write)
      line = eventLine(write, copiesOf, contextNow, address)
    }
    return slice
  }

  function hasSentAll(): boolean {
    return unsent.length === 0 && !line && backlog.isEmpty
  }

  /** Asked before each slice too, since a token that another region issued ends with no write in this one. */
  function mayGoOn(): boolean {
    if (!cluster.acl.enabled) return true
    reidentify(call)
    return !lacking(needs, call)
  }

  function hear(write: Write): void {
    backlog.add(write, response.writableNeedDrain ? world.operations.current : undefined)
    context?.addLater(write)
    pumpSoon()
    if (write.changes.some(({ kind }) => KINDS_THAT_BEAR_ON_RIGHTS.includes(kind)) && !mayGoOn()) end()
  }

  function beat(): void {
    if (!mayGoOn()) end()
    else if (hasSentAll() && !response.writableNeedDrain) response.write(HEARTBEAT)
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

/** An index beyond the latest write gives that one, as on Nomad. */
function writesFrom(index: number, recent: readonly Write[]): Write[] {
  const writes = recent.filter((write) => write.index >= index)
  return writes.length > 0 ? writes : recent.slice(-1)
}
