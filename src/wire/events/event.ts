// A write as the event stream shows it.
import { encodeJson } from '../../lang/json/encode.ts'
import { anything, int, list, optional, record, slice, string, struct } from '../../lang/shape/shape.ts'
import type { Change, Write } from '../../store/changes.ts'
import type { EventContext } from '../../world/event-context.ts'
import type { ServedAt } from '../served-at.ts'
import { subjectOf, type Subject } from './subjects.ts'

const eventShape = struct('structs.Event', {
  FilterKeys: slice(string),
  Index: int,
  Key: string,
  Namespace: string,
  Payload: record(anything),
  Topic: string,
  Type: string,
})

export const eventLineShape = struct('structs.Events', { Events: optional(list(eventShape)), Index: optional(int) })

export interface Event extends Subject {
  key: string
  namespace: string
  /** Kept once a reader has needed it. */
  json?: string
}

const eventsByWrite = new WeakMap<Write, Event[]>()

/** Keeping the text of every event of a larger write would take several times the memory of its records. */
const MOST_EVENTS_KEPT = 1000

/** The line of the events that a reader wants, an event at a time, since it can be huge. Nothing if there are none. */
export function* eventLine(
  write: Write,
  copiesOf: (event: Event) => number,
  context: () => EventContext,
  servedAt: ServedAt,
): Generator<string> {
  const events = eventsByWrite.get(write) ?? eventsOf(write)
  eventsByWrite.set(write, events)
  let before = '{"Events":['
  for (const event of events) {
    let text = event.json
    for (let copies = copiesOf(event); copies > 0; copies--) {
      text ??= encodeEvent(event, write, context(), servedAt)
      yield before + text
      before = ','
    }
    if (!event.differsByReader && events.length <= MOST_EVENTS_KEPT) event.json = text
  }
  if (before === ',')
    yield `],"Index":${write.index}}
`
}

/** A record that one write changes twice has one event, of its last state. */
function eventsOf({ changes }: Write): Event[] {
  const latest = new Map<string, Change>()
  for (const change of changes) latest.set(`${change.kind} ${change.namespace} ${change.id}`, change)
  return [...latest.values()].flatMap((change) => {
    const subject = subjectOf(change)
    return subject ? { ...subject, key: subject.key ?? change.id, namespace: change.namespace } : []
  })
}

function encodeEvent(event: Event, { index, cause }: Write, context: EventContext, servedAt: ServedAt): string {
  return encodeJson({
    FilterKeys: event.filterKeys ?? null,
    Index: index,
    Key: event.key,
    Namespace: event.namespace,
    Payload: event.payload(context, servedAt),
    Topic: event.topic,
    Type: cause,
  })
}
