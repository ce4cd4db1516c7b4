// No two servers agree on an index, but they must agree on its order: among the indexes of one reply, the header
// included, and against its own value when it was last seen. docs/parity.md lists what Nomad leaves to chance.
import { stringifyExact } from '../../support/exact-json.ts'
import type { Entry } from './entry.ts'
import { unnumbered } from './indexes.ts'
import type { Step } from './session.ts'
import { areRelated, HEADER, nameOf, sightingsOf, type Sighting } from './sightings.ts'

/** `loose` lets "equal to" pass for either of the others: a write in between may or may not have happened. */
type Strictness = 'exact' | 'loose' | 'none'

/** Nomad's scheduler and nodes write these when they please. All else is written only by requests. */
const BACKGROUND_PATH = /^\w+ \/v1\/(job|allocation|evaluation|deployment|node|plugin|search|volume\/host)|type=host/
const BACKGROUND_FIELD = /"(JobID|JobModifyIndex|NodeID|NodePool|NodeJobs)":/
/** From then on, they write volumes too. */
const SHOWS_CLAIMS = /"(Read|Write)Allocs":\{"|"Current(Read|Writ)ers":[1-9]|"allocations":/

/** These copy the state's index at some moment, whichever write that was. */
const MOMENTS = ['SnapshotIndex', 'LastAllocUpdateIndex']
/** The header of these reads is that of the last write to any record of the kind. */
const SHARES_HEADER = /^GET \/v1\/((volume|plugin)\/csi\/|job\/[^?]*\/deployment)/
const ASKS_IN_BODY = /^\w+ \/v1\/(search|job\/.*\/plan)/
const LAST_WRITE = 'the last write'

const orderOf = (a: number, b: number) => ['below', 'equal to', 'above'][Math.sign(a - b) + 1]

function disorder(a: Sighting, b: Sighting, other: string, strictness: Strictness): string[] {
  const [expected, actual] = [orderOf(a.expected, b.expected), orderOf(a.actual, b.actual)]
  const isExcused = strictness === 'none' || (strictness === 'loose' && [expected, actual].includes('equal to'))
  if (expected === actual || isExcused) return []
  const numbers = `${a.expected} and ${b.expected} on Nomad, ${a.actual} and ${b.actual} here`
  return [`${a.path}: expected an index ${expected} ${other}, got one ${actual} it (${numbers})`]
}

/** For a reply that shows background work. Of two records, only the order of cause and effect repeats itself. */
function strictnessOf(a: Sighting, b: Sighting, { request = '', body }: Entry): Strictness {
  const isMoment = MOMENTS.includes(a.field) || MOMENTS.includes(b.field)
  if (b.field === HEADER) return a.holders[0] === body && !isMoment && !SHARES_HEADER.test(request) ? 'exact' : 'loose'
  if (a.holders[0] === b.holders[0]) return isMoment ? 'loose' : 'exact'
  return !isMoment && !followsNodes(a) && !followsNodes(b) && areRelated(a, b) ? 'exact' : 'none'
}

/** Nodes report in batches, and again for no visible reason. Only the scheduler writes an evaluation. */
function followsNodes({ field, holders: [record] }: Sighting): boolean {
  return field === 'ModifyIndex' && !('TriggeredBy' in record)
}

/** Two views of a record, such as a stub and the whole, are compared by the fields that both have. */
function hasChanged(before: any, now: any): boolean {
  const shown = (value: unknown) => unnumbered(stringifyExact(value) ?? '')
  if (Array.isArray(now) || !before || !now) return shown(before) !== shown(now)
  return Object.keys(now).some((key) => key in before && shown(before[key]) !== shown(now[key]))
}

interface Seen extends Sighting {
  content: unknown
}

/** Follows the indexes of one scenario on two servers. Give it every step, in order. */
export class IndexOrder {
  readonly #lastSeen = new Map<string, Seen>()
  #hasClaims = false

  faults(recorded: Entry, { entry, options: { differs, races } }: Step): string[] {
    if (differs || recorded.step !== entry.step) return []
    const isQuiet = this.#isQuiet(recorded) && !races
    const sightings = withoutTrailingHeader(sightingsOf(recorded, entry), recorded)

    const inReply = sightings.flatMap((a, at) =>
      sightings.slice(at + 1).flatMap((b) => {
        const isRace = races && b.field !== HEADER && a.holders[0] !== b.holders[0]
        return isRace ? [] : disorder(a, b, b.path, isQuiet ? 'exact' : strictnessOf(a, b, recorded))
      }),
    )
    const seen = sightings.flatMap((sighting) => subjectOf(sighting, recorded))
    const overTime = races ? [] : seen.flatMap(([subject, now]) => this.#sinceLastSeen(subject, now, isQuiet))
    for (const [subject, now] of seen) this.#lastSeen.set(subject, now)
    return [...inReply, ...overTime]
  }

  /** Whether only requests have written what the reply shows. */
  #isQuiet({ request = '', body }: Entry): boolean {
    const text = stringifyExact(body) ?? ''
    this.#hasClaims ||= SHOWS_CLAIMS.test(text)
    if (this.#hasClaims && (request.includes(' /v1/volume') || text.includes('"PluginID":'))) return false
    return !BACKGROUND_PATH.test(request) && !BACKGROUND_FIELD.test(text)
  }

  #sinceLastSeen(subject: string, now: Seen, isQuiet: boolean): string[] {
    const [before, write] = [this.#lastSeen.get(subject), this.#lastSeen.get(LAST_WRITE)]
    const isComparedWithWrite = subject === LAST_WRITE || (isQuiet && now.field === HEADER)
    const found = write && isComparedWithWrite ? disorder(now, write, `that of ${LAST_WRITE}`, 'exact') : []
    if (!before || subject === LAST_WRITE) return found
    const strictness = isQuiet || hasChanged(before.content, now.content) ? 'exact' : 'loose'
    return [...found, ...disorder(now, before, 'its last value', strictness)]
  }
}

/** What the index belongs to, if that can be seen again. What a search or a plan is about lies in its request's body. */
function subjectOf(sighting: Sighting, { request = '', body }: Entry): [string, Seen][] {
  const { field, holders } = sighting
  if (field !== HEADER) {
    const name = nameOf(holders)
    return name && !MOMENTS.includes(field) ? [[`${field} of ${name}`, { ...sighting, content: holders[0] }]] : []
  }
  if (ASKS_IN_BODY.test(request)) return []
  const subject = /^(GET|HEAD) /.test(request) ? request.replace(/[?&](index|wait)=[^&]*/g, '') : LAST_WRITE
  return [[subject, { ...sighting, content: body }]]
}

/** After a plugin loses an instance, Nomad's header stays behind until some job or node is next written. */
function withoutTrailingHeader(sightings: Sighting[], { request = '' }: Entry): Sighting[] {
  const header = request.startsWith('GET /v1/plugin') && sightings.find(({ field }) => field === HEADER)
  const trails = header && sightings.some(({ expected }) => expected > header.expected)
  return trails ? sightings.filter((sighting) => sighting !== header) : sightings
}
