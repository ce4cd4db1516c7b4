// From how each trial went to the findings: their kinds, their order, and which of them have one cause.
import { groupBy } from '../lang/collections.ts'
import { matchesGlob } from '../lang/glob.ts'
import { withoutNames } from './noise.ts'
import type { Trial } from './plan.ts'
import type { Run } from './play.ts'
import type { Finding, FindingKind } from './report.ts'

/** Worst first. A failure that nobody is told of is worse than one that is plain to see. */
const KINDS: readonly FindingKind[] = ['false success', 'wrong end', 'race', 'no recovery', 'hang']

type Ended = Pick<Run, 'end' | 'status' | 'lastRefused'>

export interface Result {
  trial: Trial
  runs: readonly Ended[]
  differences: string[]
}

/** To fail cleanly and recover is no finding. */
export function kindOf({ trial, runs, differences }: Result): FindingKind | undefined {
  const end = runs.at(-1)?.end
  if (end === 'hung') return 'hang'
  if (end === 'succeeded' && differences.length === 0) return undefined
  if (trial.way === 'lockstep') return 'race'
  if (end !== 'succeeded') return 'no recovery'
  return runs.length === 1 ? 'false success' : 'wrong end'
}

export function endInWords({ end, status }: Ended): string {
  if (end === 'killed' || end === 'hung') return end === 'killed' ? 'was killed' : 'did not end in time'
  return status === undefined ? end : `exited ${status}`
}

/** `results` are in the order of the plan. */
export function findingsOf(results: readonly Result[]): Finding[] {
  const judged = results.flatMap((result) => {
    const kind = kindOf(result)
    return kind ? [{ ...result, kind }] : []
  })
  const findings = joinedBy(judged, signsOfCause).map(([{ trial, kind, runs, differences }, ...others]): Finding => {
    const outcome = runs.map((run, at) => `${at === 0 ? 'It' : 'Run again, it'} ${endInWords(run)}.`).join(' ')
    return { id: trial.id, kind, fault: trial.fault, outcome, differences, also: others.map((other) => other.trial.id) }
  })
  return findings.sort((a, b) => rankOf(a) - rankOf(b))
}

/**
 * Findings of one kind have one cause if they end alike, if they struck the same step, or if they differ only in which
 * of several things they struck. Where a tool gives up says more of the cause than how far it had come.
 */
function signsOfCause({ kind, trial: { target }, runs, differences }: Result & { kind: FindingKind }): string[] {
  const end = kind === 'no recovery' ? [runs.at(-1)?.lastRefused ?? ''] : differences
  const signs = [
    ['end', end],
    ['step', target?.key, target?.round],
    ['operation', target?.operation, end.map(withoutNames)],
  ]
  return signs.map((sign) => JSON.stringify([kind, sign]))
}

/** Groups the items that share a key, directly or through others, and keeps their order. */
function joinedBy<Item>(items: readonly Item[], keysOf: (item: Item) => string[]): [Item, ...Item[]][] {
  const joinedTo = new Map<string, string>()
  function rootOf(key = ''): string {
    for (let next = joinedTo.get(key); next !== undefined; next = joinedTo.get(key)) key = next
    return key
  }
  for (const [first, ...others] of items.map(keysOf)) {
    for (const key of others) if (rootOf(key) !== rootOf(first)) joinedTo.set(rootOf(key), rootOf(first))
  }
  return [...groupBy(items, (item) => rootOf(keysOf(item)[0])).values()]
}

function rankOf({ kind, differences }: Finding): number {
  const losesData = differences.some((difference) => difference.startsWith('data lost'))
  return KINDS.indexOf(kind) - (losesData ? KINDS.length : 0)
}

/** A finding is accepted by its own ID, and with it the trials that were folded into it. */
export function isAccepted({ id }: Finding, patterns: readonly string[]): boolean {
  return patterns.some((pattern) => matchesGlob(pattern, id))
}
