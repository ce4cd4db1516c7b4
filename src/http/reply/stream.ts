// One reader of the event stream. A write only joins its queue; the encoding comes later, and is shared by all readers.
import { expiresAt } from '../../domain/acl/token.ts'
import { LIMITS } from '../../lang/limits.ts'
import type { Kind, Write } from '../../store/changes.ts'
import type { Store } from '../../store/store.ts'
import { eventLine, type Event } from '../../wire/events/event.ts'
import type { ServedAt } from '../../wire/served-at.ts'
import { EventContext } from '../../world/event-context.ts'
import type { Need } from '../needs.ts'
import { servedAt } from '../request/served-at.ts'
import { lacking, reidentify } from '../rights.ts'
import type { Call } from '../route.ts'

const HEARTBEAT = '{}\n'
const HEARTBEAT_MS = 30_000
// A long queue goes out in slices, so that the reader gets its turn to read and other requests get theirs.
const SLICE_BYTES = 256 * 1024
const KINDS_THAT_BEAR_ON_RIGHTS: readonly Kind[] = ['token', 'policy', 'role', 'namespace']

export interface Reader {
  needs: Need
  /** How often the reader gets an event: 0 if it is not wanted. */
  copiesOf(event: Event): number
  fromIndex: number
}

export function streamEvents(call: Call, { needs, copiesOf, fromIndex }: Reader): void {
  const { response, world, cluster, caller } = call
  if (response.destroyed) return
  const address = servedAt(call)
  /** Every write from the oldest unsent to the latest, wanted or not. */
  const queue = writesFrom(fromIndex, world.watchers.recentWrites)
  let pumping: NodeJS.Immediate | undefined = setImmediate(pump)

  function pump(): void {
    try {
      const lines = takeLines(queue, copiesOf, cluster.store, address)
      pumping = queue.length > 0 ? setImmediate(pump) : undefined
      if (lines) send(lines)
    } catch (error) {
      world.blueprint.onError(error)
      end()
    }
  }

  function send(text: string): void {
    if (response.writableLength <= LIMITS.streamBacklogBytes) response.write(text)
    else end()
  }

  function checkRights(): void {
    reidentify(call)
    if (lacking(needs, call)) end()
  }

  function hear(write: Write): void {
    queue.push(write)
    pumping ??= setImmediate(pump)
    if (write.changes.some(({ kind }) => KINDS_THAT_BEAR_ON_RIGHTS.includes(kind))) checkRights()
  }

  // After a reset or a restore no series of events leads to the new state, so the reader must start again.
  const unwatch = world.watchers.add((notice) => (typeof notice === 'string' ? end() : hear(notice)))
  const heartbeat = setInterval(send, HEARTBEAT_MS, HEARTBEAT)
  const expiry = caller.token ? expiresAt(caller.token) : Infinity
  const cancelExpiry = expiry < Infinity ? cluster.clock.alarm(expiry + 1, end) : undefined

  function end(): void {
    unwatch()
    cancelExpiry?.()
    clearInterval(heartbeat)
    clearImmediate(pumping)
    // A reader that has stopped reading would hold a gentle close open for ever.
    if (response.writableLength > 0) response.destroy()
    else response.end()
  }

  response.once('close', end)
  send(HEARTBEAT)
}

/** Takes one slice of writes off the queue, and gives the lines of their wanted events. */
function takeLines(queue: Write[], copiesOf: Reader['copiesOf'], store: Store, address: ServedAt): string {
  let lines = ''
  let taken = 0
  for (const write of queue) {
    const next = ++taken
    lines += eventLine(write, copiesOf, new EventContext(store, () => queue.slice(next)), address)
    if (lines.length >= SLICE_BYTES) break
  }
  queue.splice(0, taken)
  return lines
}

/** An index beyond the latest write gives that one, as on Nomad. */
function writesFrom(index: number, recent: readonly Write[]): Write[] {
  const writes = recent.filter((write) => write.index >= index)
  return writes.length > 0 ? writes : recent.slice(-1)
}
