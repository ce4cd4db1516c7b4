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

/** The line of the events that a reader wants; empty if there are none. */
export function eventLine(
  write: Write,
  copiesOf: (event: Event) => number,
  context: EventContext,
  servedAt: ServedAt,
): string {
  const events = eventsByWrite.get(write) ?? eventsOf(write)
  eventsByWrite.set(write, events)
  const wanted = events.flatMap((event) => Array<Event>(copiesOf(event)).fill(event))
  const encode = (event: Event): string => encodeEvent(event, write, context, servedAt)
  const texts = wanted.map((event) => (event.differsByReader ? encode(event) : (event.json ??= encode(event))))
  return texts.length > 0 ? `{"Events":[${texts.join()}],"Index":${write.index}}\n` : ''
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
