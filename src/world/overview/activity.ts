// The whole journal as the dashboard shows it: searched, with repeats folded, and with the CSI calls that no request made.
import { fromAscii } from '../../lang/ascii.ts'
import { groupBy, memoised } from '../../lang/collections.ts'
import { formatTime } from '../../lang/time.ts'
import { shownCall, type CallRecord } from '../calls.ts'
import { hasFailed, shownQuery, type Noted } from '../journal.ts'
import type { World } from '../world.ts'
import { select, type Selection } from './selection.ts'
import type { Activity } from './shape.ts'

/** A request with its calls, or one call alone. */
interface Happening {
  key: string
  at: number
  entry?: Noted
  url?: string
  calls: CallRecord[]
}

interface Folded extends Happening {
  count: number
}

const SHOWN_CALLS = 12

export function activityOf(world: World, selection: Selection, onlyFailed: boolean): Activity {
  const folded = fold(happeningsOf(world)).reverse()
  const { total, rows } = select(onlyFailed ? folded.filter(isFailure) : folded, selection, textsOf)
  return { total, rows: rows.map(rowOf) }
}

/** Oldest first. */
function happeningsOf({ journal, calls }: World): Happening[] {
  const { entries, firstNumber } = journal.noted()
  const callsOf = groupBy(calls.records(), ({ cause }) => cause)
  const queryOf = memoised((search: string) => String(new URLSearchParams(shownQuery(search))))
  const requests = entries.map((entry, position) => ({
    key: `request-${firstNumber + position}`,
    at: entry.at,
    entry,
    url: [entry.path, queryOf(entry.search)].filter(Boolean).join('?'),
    calls: (entry.cause && callsOf.get(entry.cause)) ?? [],
  }))
  const listed = new Set(entries.flatMap(({ cause }) => cause ?? []))
  const others = calls.records().filter(({ cause }) => !cause || !listed.has(cause))
  return merged(
    others.map((call) => ({ key: `call-${call.number}`, at: call.at, calls: [call] })),
    requests,
  )
}

/** Each list keeps its order, although the clock may have been set back. */
function merged(calls: Happening[], requests: Happening[]): Happening[] {
  const all: Happening[] = []
  let next = 0
  for (const request of requests) {
    for (let call = calls[next]; call && call.at < request.at; call = calls[++next]) all.push(call)
    all.push(request)
  }
  return all.concat(calls.slice(next))
}

/** A repeat joins its first, until something changes the world. So a loop of several requests is a few rows. */
function fold(happenings: Happening[]): Folded[] {
  const rows: Folded[] = []
  const open = new Map<string, Folded>()
  for (const happening of happenings) {
    const likeness = likenessOf(happening)
    const first = open.get(likeness)
    if (first) {
      Object.assign(first, happening, { key: first.key, count: first.count + 1 })
      continue
    }
    const row = { ...happening, count: 1 }
    if (happening.entry?.method !== 'GET' && !isFailure(happening)) open.clear()
    open.set(likeness, row)
    rows.push(row)
  }
  return rows
}

/** A blocking read asks with another index each time. */
function likenessOf({ entry, url = '', calls }: Happening): string {
  const request = [entry?.method, url.replace(/\bindex=\d+/, ''), entry?.status, entry?.error, entry?.hint]
  return [...request, ...calls.map(({ json }) => json)].join('\n')
}

function isFailure({ entry, calls }: Happening): boolean {
  return (entry !== undefined && hasFailed(entry)) || calls.some(({ failed }) => failed)
}

function textsOf({ entry, url, calls }: Happening): unknown[] {
  return [
    entry?.status,
    entry?.method,
    url,
    entry?.error,
    fromAscii(entry?.hint ?? ''),
    ...calls.map(({ json }) => json),
  ]
}

function rowOf({ key, at, count, entry, url = '', calls }: Folded): Activity['rows'][number] {
  const shown = calls.filter(({ failed }, position) => failed || position < SHOWN_CALLS).slice(0, 2 * SHOWN_CALLS)
  const hint = entry?.hint ? fromAscii(entry.hint) : null
  const request = entry ? { method: entry.method, url, status: entry.status, error: entry.error, hint } : null
  return { key, time: formatTime(at), count, request, calls: shown.map(shownCall), callCount: calls.length }
}
