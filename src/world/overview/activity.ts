// The whole journal as the dashboard shows it: searched, with repeats folded, and with the CSI calls that no request made.
import { DEFAULT_NAMESPACE } from '../../domain/acl/records.ts'
import type { VolumeName } from '../../domain/volumes/volume.ts'
import { fromAscii } from '../../lang/ascii.ts'
import { groupBy, memoised } from '../../lang/collections.ts'
import { formatTime } from '../../lang/time.ts'
import type { Store } from '../../store/store.ts'
import { isCallAbout, shownCall, type CallRecord } from '../calls.ts'
import { hasFailed, shownQuery, type Noted, type Subject } from '../journal.ts'
import type { World } from '../world.ts'
import { isSameVolume, select, type Selection } from './selection.ts'
import type { Activity } from './shape.ts'
import { jobIdsUsing } from './workloads.ts'

/** A request with its calls, or one call alone. */
interface Happening {
  key: string
  at: number
  entry?: Noted
  /** With no escapes. */
  url?: string
  calls: CallRecord[]
}

interface Folded extends Happening {
  count: number
}

const SHOWN_CALLS = 12

export function activityOf(world: World, selection: Selection, onlyFailed: boolean): Activity {
  const all = happeningsOf(world)
  const folded = fold(selection.volume ? about(world.cluster.store, selection.volume, all) : all).reverse()
  const { total, rows } = select(onlyFailed ? folded.filter(isFailure) : folded, selection, textsOf)
  return { total, rows: rows.map(rowOf) }
}

/** Oldest first. */
function happeningsOf({ journal, calls }: World): Happening[] {
  const { entries, firstNumber } = journal.noted()
  const callsOf = groupBy(calls.records(), ({ cause }) => cause)
  const queryOf = memoised((search: string) =>
    Object.entries(shownQuery(search))
      .map((pair) => pair.join('='))
      .join('&'),
  )
  const requests = entries.map((entry, position) => ({
    key: `request-${firstNumber + position}`,
    at: entry.at,
    order: entry.callsBefore ?? 0,
    entry,
    url: [entry.path, queryOf(entry.search)].filter(Boolean).join('?'),
    calls: (entry.cause && callsOf.get(entry.cause)) ?? [],
  }))
  const listed = new Set(entries.flatMap(({ cause }) => cause ?? []))
  const others = calls
    .records()
    .filter(({ cause }) => !cause || !listed.has(cause))
    .map((call) => ({ key: `call-${call.number}`, at: call.at, order: call.number, calls: [call] }))
  // Times cannot order the two, since the clock may be frozen or have been set back.
  return [...requests, ...others].sort((a, b) => a.order - b.order)
}

/** The volume's CSI calls, the requests that name it or caused those, and the writes to its jobs. */
function about(store: Store, volume: VolumeName, happenings: Happening[]): Happening[] {
  const jobIds = new Set(jobIdsUsing(store, volume))
  const isRequestAbout = (entry: Noted): boolean =>
    (entry.subjects?.length ? entry.subjects : subjectsInPath(entry)).some(({ kind, name, namespace }) =>
      kind === 'job'
        ? entry.method !== 'GET' && namespace === volume.namespace && jobIds.has(name)
        : kind === 'volume' && isSameVolume(volume, namespace, name),
    )
  const isOfVolume = isCallAbout(volume)
  return happenings.flatMap((happening) => {
    const isNamed = happening.entry !== undefined && isRequestAbout(happening.entry)
    // A `DeleteSnapshot` names no volume, so only its request tells whose it is.
    const calls = happening.calls.filter((call) => isOfVolume(call) || (isNamed && shownCall(call).volume === null))
    return isNamed || calls.length > 0 ? { ...happening, calls } : []
  })
}

/** A job's ID may hold slashes, so each start of the rest of its path could be the ID. */
function subjectsInPath({ path, search }: Noted): Subject[] {
  const [, start, rest = ''] = /^\/v1\/(volume\/csi|job)\/(.*)/s.exec(path) ?? []
  if (!start) return []
  const namespace = shownQuery(search).namespace || DEFAULT_NAMESPACE
  const kind = start === 'job' ? 'job' : 'volume'
  return [...rest.matchAll(/\/|$/g)].map(({ index }) => ({ kind, name: rest.slice(0, index), namespace }))
}

/**
 * A repeat joins its row, and moves it to the end, until it gets another answer or something changes the world. So a
 * loop of several requests is a few rows.
 */
function fold(happenings: Happening[]): Folded[] {
  const rows = new Set<Folded>()
  const open = new Map<string, Folded>()
  for (const happening of happenings) {
    const question = questionOf(happening)
    const last = open.get(question)
    const isRepeat = last !== undefined && answerOf(last) === answerOf(happening)
    const row = isRepeat ? { ...happening, key: last.key, count: last.count + 1 } : { ...happening, count: 1 }
    if (isRepeat) rows.delete(last)
    else if (happening.entry?.method !== 'GET' && !isFailure(happening)) open.clear()
    open.set(question, row)
    rows.add(row)
  }
  return [...rows]
}

/** A blocking read asks with another index each time. */
function questionOf({ entry, url = '', calls }: Happening): string {
  if (!entry) return calls.map(({ json }) => json).join()
  return JSON.stringify([entry.method, url.replace(/\bindex=\d+/, ''), entry.subjects])
}

function answerOf({ entry, calls }: Happening): string {
  return [entry?.status, entry?.error, entry?.hint, ...calls.map(({ json }) => json)].join('\n')
}

function isFailure({ entry, calls }: Happening): boolean {
  return (entry !== undefined && hasFailed(entry)) || calls.some(({ failed }) => failed)
}

function textsOf(happening: Happening): unknown {
  const request = requestOf(happening)
  // The page writes these two words where there is no status.
  return [request ?? 'CSI', request?.status === 0 && 'lost', happening.calls.map(shownCall)]
}

function requestOf({ entry, url = '' }: Happening): Activity['rows'][number]['request'] {
  if (!entry) return null
  const { method, status, error, hint, subjects = [] } = entry
  return { method, url, subjects, status, error, hint: hint && fromAscii(hint) }
}

function rowOf(row: Folded): Activity['rows'][number] {
  const { key, at, count, calls } = row
  const shown = calls.filter(({ failed }, position) => failed || position < SHOWN_CALLS).slice(0, 2 * SHOWN_CALLS)
  const request = requestOf(row)
  return { key, time: formatTime(at), count, request, calls: shown.map(shownCall), callCount: calls.length }
}
