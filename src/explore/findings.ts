// From how each trial went to the findings: their kinds, their order, and which of them have one cause.
import { matchesGlob } from '../lang/glob.ts'
import { withoutCount } from './compare.ts'
import { withoutNames } from './noise.ts'
import type { Trial } from './plan.ts'
import type { Run } from './play.ts'
import type { Finding, FindingKind } from './report.ts'

/** Worst first. A failure that nobody is told of is worse than one that is plain to see. */
const KINDS: readonly FindingKind[] = ['false success', 'wrong end', 'race', 'no recovery', 'hang']

type Ended = Pick<Run, 'end' | 'status' | 'lastRefusal'>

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
  if (trial.faultType === 'lockstep') return 'race'
  if (end !== 'succeeded') return 'no recovery'
  return runs.length === 1 ? 'false success' : 'wrong end'
}

export function describeEnd({ end, status }: Ended): string {
  if (end === 'killed' || end === 'hung') return end === 'killed' ? 'was killed' : 'did not end in time'
  return status === undefined ? end : `exited ${status}`
}

/** A result with a finding, and what its cause is recognised by. */
interface Failure extends Result {
  kind: FindingKind
  symptoms: ReadonlySet<string>
  /** The same text for failures that differ only in which of several things they struck. */
  pattern: string
}

/** `results` are in the order of the plan. Of those with one cause, the first stands for all. */
export function findingsOf(results: readonly Result[]): Finding[] {
  const findings = new Map<Failure, Finding>()
  for (const failure of results.flatMap(failureOf)) {
    const { trial, kind, runs, differences } = failure
    const twin = withSameCause(failure, [...findings.keys()])
    const known = twin && findings.get(twin)
    known?.also.push(trial.id)
    const outcome = describeRuns(runs)
    findings.set(failure, known ?? { id: trial.id, kind, fault: trial.fault, outcome, differences, also: [] })
  }
  return [...new Set(findings.values())].sort((a, b) => rankOf(a) - rankOf(b))
}

function failureOf(result: Result): Failure[] {
  const kind = kindOf(result)
  if (!kind) return []
  // Where a tool gives up says more of the cause than how far it had come.
  const shown = kind === 'no recovery' ? [result.runs.at(-1)?.lastRefusal ?? ''] : result.differences.map(withoutCount)
  const pattern = JSON.stringify([result.trial.target?.operation, shown.map(withoutNames)])
  return [{ ...result, kind, symptoms: new Set(shown.length > 0 ? shown : ['']), pattern }]
}

/** An earlier failure with the same cause. Two findings are never joined, since one would hide the other's cause. */
function withSameCause(failure: Failure, earlier: readonly Failure[]): Failure | undefined {
  const { trial, kind, symptoms, pattern } = failure
  const candidates = earlier.filter((other) => other.kind === kind && (losesData(other) || !losesData(failure)))
  const isShared = (symptom: string): boolean => symptoms.has(symptom)
  const overlapping = candidates.filter((other) => [...other.symptoms].some(isShared))
  const isSameStep = ({ trial: { target } }: Failure): boolean =>
    target?.key === trial.target?.key && target?.occurrence === trial.target?.occurrence
  // A kill amid parallel requests adds up the symptoms of several causes.
  const parts = overlapping.filter((other) => [...other.symptoms].every(isShared))
  const isSumOfParts = new Set(parts.flatMap((part) => [...part.symptoms])).size === symptoms.size
  // A rerun that skips the rest of its work leaves more undone, the sooner the first run has ended.
  const isOnlyUndone = (other: Failure): boolean => [...other.symptoms].every((each) => each.endsWith(' is missing'))
  return (
    overlapping.find(isSameStep) ??
    candidates.find((other) => other.pattern === pattern) ??
    (isSumOfParts ? parts[0] : undefined) ??
    (kind === 'wrong end' && isOnlyUndone(failure) ? overlapping.find(isOnlyUndone) : undefined)
  )
}

function describeRuns(runs: readonly Ended[]): string {
  const ends = runs.map((run, at) => `${at === 0 ? 'It' : 'Run again, it'} ${describeEnd(run)}.`)
  const { end, lastRefusal } = runs.at(-1) ?? {}
  return [...ends, ...(end === 'failed' && lastRefusal ? [`The last refusal was ${lastRefusal}.`] : [])].join(' ')
}

function losesData({ differences }: Pick<Finding, 'differences'>): boolean {
  return differences.some((difference) => difference.startsWith('data lost'))
}

function rankOf(finding: Finding): number {
  return KINDS.indexOf(finding.kind) - (losesData(finding) ? KINDS.length : 0)
}

/** A finding is accepted by its own ID, and with it the trials that were folded into it. */
export function isAccepted({ id }: Finding, patterns: readonly string[]): boolean {
  return patterns.some((pattern) => matchesGlob(pattern, id))
}
