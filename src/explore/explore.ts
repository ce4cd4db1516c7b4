// An exploration, from its options to its report.
import { accessSync, constants, existsSync, statSync, writeFileSync } from 'node:fs'
import { dirname } from 'node:path'
import { InputError } from '../lang/input-error.ts'
import { unknownName } from '../lang/suggest.ts'
import { Explorer, type Progress } from './explorer.ts'
import { findingsOf, isAccepted } from './findings.ts'
import { checkExploreOptions, DEFAULT_MAX_TRIALS, parseTimeout, type ExploreOptions } from './options.ts'
import type { Trial } from './plan.ts'
import { reportFile, type Report } from './report.ts'
import type { Tool } from './tool.ts'
import { ServerPool } from './server-pool.ts'

export interface ExploreContext {
  /** An empty one, which the caller removes. */
  folder: string
  signal?: AbortSignal
  progress?: Progress
}

export interface Exploration {
  report: Report
  /** By trial, what its last run printed. Only those with a finding are kept. */
  outputs: Map<string, string>
  /** For the user, beside the findings. */
  notes: string[]
  /** Hides the secrets that the trials have seen. */
  redact(text: string): string
}

/** Rejects with an `InputError` if it cannot judge, and with the signal's reason once that is aborted. */
export async function explore(
  given: ExploreOptions,
  tool: Tool,
  { folder, signal = new AbortController().signal, progress = {} }: ExploreContext,
): Promise<Exploration> {
  const { report: file, only, accept = [], timeout, jobs = 1, maxTrials, ...world } = checkExploreOptions(given)
  if (file) onReportFile(file, () => checkWritable(file))
  const servers = await ServerPool.of(world, jobs, folder)
  try {
    const context = { tool, servers, folder, keepsJournal: only !== undefined, signal }
    const explorer = new Explorer(context, jobs, timeout === undefined ? undefined : parseTimeout(timeout))
    const trials = chosen(await explorer.plan(), only, maxTrials)
    progress.onPlan?.(trials.length)

    const { results, notStruck, last } = await explorer.playAll(trials, progress)
    const found = findingsOf(results)
    const report: Report = {
      trials: trials.length,
      findings: found.filter((finding) => !isAccepted(finding, accept)),
      accepted: found.filter((finding) => isAccepted(finding, accept)),
      notStruck: notStruck.map(({ id, fault }) => ({ id, fault })),
      ...(only && last && { replay: { outputs: last.runs.map(({ output }) => output), journal: last.journal } }),
    }
    const ids = trials.map(({ id }) => id)
    if (file) onReportFile(file, () => writeFileSync(file, reportFile(file, report, ids)))
    const outputs = new Map(results.map(({ trial, runs }) => [trial.id, runs.at(-1)?.output ?? '']))
    const unused = only ? [] : accept.filter((pattern) => !found.some((finding) => isAccepted(finding, [pattern])))
    const notes = [
      ...unused.map((pattern) => `--accept ${pattern} matches no finding. It takes the ID at the head of one.`),
      ...(timeout === undefined && found.some(({ kind }) => kind === 'hang')
        ? [`A run had ${Math.round(explorer.timeoutMs / 1000)} seconds. If the command needs longer, give --timeout.`]
        : []),
      ...explorer.notes(),
    ]
    return { report, outputs, notes, redact: (text) => servers.redact(text) }
  } finally {
    await servers.close()
  }
}

/** Asked before the trials, whose findings would otherwise be lost. */
function checkWritable(file: string): void {
  if (statSync(file, { throwIfNoEntry: false })?.isDirectory()) throw new Error('it is a folder')
  accessSync(existsSync(file) ? file : dirname(file), constants.W_OK)
}

function onReportFile(file: string, work: () => void): void {
  try {
    work()
  } catch (error) {
    throw new InputError(`cannot write the report to ${file}: ${(error as Error).message}`)
  }
}

function chosen(planned: Trial[], only: string | undefined, maxTrials = DEFAULT_MAX_TRIALS): Trial[] {
  const trials = planned.filter(({ id }) => (only ?? id) === id)
  const ids = planned.map(({ id }) => id)
  if (only && trials.length === 0) throw new InputError(unknownName('trial', only, ids))
  if (trials.length <= maxTrials) return trials
  throw new InputError(`${trials.length} trials are planned, which is more than ${maxTrials}; --max-trials raises that`)
}
