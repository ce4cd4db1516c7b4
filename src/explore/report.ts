// What an exploration gives, and the files that it is written to.
import type { JournalEntry } from '../world/journal.ts'

export type FindingKind = 'race' | 'false success' | 'wrong end' | 'no recovery' | 'hang'

export interface Finding {
  /** The trial's, for `only` and `accept`. The same from run to run. */
  id: string
  kind: FindingKind
  /** What was done to the tool. */
  fault: string
  /** What the tool did. */
  outcome: string
  /** How the world differs from that after a clean run. */
  differences: string[]
  /** The IDs of the other trials that show the same cause. */
  also: string[]
}

export interface Report {
  /** How many were played. */
  trials: number
  /** Worst first, less those that are accepted. */
  findings: Finding[]
  accepted: Finding[]
  /** The trials whose fault never struck, since the tool took another way. They have not passed. */
  notStruck: { id: string; fault: string }[]
  /** With `only`: what each run printed or was rejected with, and the requests of them all. */
  replay?: { outputs: string[]; journal: JournalEntry[] }
}

export function findingLines({ fault, outcome, differences }: Finding): string[] {
  return [`${fault}.`, outcome, ...differences.map((difference) => `- ${difference}`)]
}

/** The tool's output is in neither format: nobody can tell which of its words are secret. */
export function reportFile(name: string, { replay: _replay, ...report }: Report, ids: readonly string[]): string {
  return /\.xml$/i.test(name) ? junit(report, ids) : `${JSON.stringify(report, null, 2)}\n`
}

/** Each trial is a case. Those that are folded into a finding fail with it. */
function junit({ findings, accepted, notStruck }: Report, ids: readonly string[]): string {
  const verdicts = new Map<string, string>()
  const skip = (id: string, why: string): unknown => verdicts.set(id, `<skipped message="${escaped(why)}"/>`)
  for (const { id } of notStruck) skip(id, 'The fault never struck')
  for (const { id, also, kind } of accepted) for (const each of [id, ...also]) skip(each, `Accepted: ${kind}`)
  const skipped = verdicts.size
  for (const finding of findings) {
    const { id, kind, fault, also } = finding
    const failure = (message: string): string =>
      `<failure type="${kind}" message="${escaped(message)}">${findingLines(finding).map(escaped).join('\n')}</failure>`
    verdicts.set(id, failure(`${kind}: ${fault}`))
    for (const other of also) verdicts.set(other, failure(`${kind}, with the same cause as ${id}`))
  }
  const counts = `tests="${ids.length}" failures="${verdicts.size - skipped}" errors="0" skipped="${skipped}"`
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    '<testsuites>',
    `  <testsuite name="nomad-csi-mock explore" ${counts}>`,
    ...ids.map((id) => `    <testcase classname="explore" name="${escaped(id)}">${verdicts.get(id) ?? ''}</testcase>`),
    '  </testsuite>',
    '</testsuites>',
    '',
  ].join('\n')
}

/** XML has no way to write most control characters. */
function escaped(text: string): string {
  const wellFormed = text.toWellFormed().replace(/[\p{Cc}\ufffe\uffff]/gu, '\ufffd')
  return wellFormed.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`)
}
