// Learns what a tool does from its clean runs, plays trials, and compares how they end with how those did.
import { InputError } from '../lang/input-error.ts'
import { Baseline } from './compare.ts'
import { describeEnd, kindOf, type Result } from './findings.ts'
import { namesInSummary } from './item.ts'
import { namesIn, Noise } from './noise.ts'
import { LOCKSTEP_TRIAL, planTrials, type Trial } from './plan.ts'
import { play, type TrialRecord, type TrialContext, type Timeout } from './play.ts'
import type { FindingKind } from './report.ts'

const CLEAN_TIMEOUT: Timeout = { ms: 600_000, restartsOnProgress: true }
/** A tool may sleep before it retries, which it never does in a clean run. */
const TIME_TO_RETRY_MS = 15_000
const TIMES_THE_CLEAN_RUN = 5
/** A tool may also sleep between polls. The run in lockstep shows for how long, and has this much more time. */
const LONGEST_POLL_INTERVAL_MS = 60_000

/** There is nothing to compare a trial with. */
export class CleanRunError extends InputError {
  /** What the command printed. */
  readonly output: string

  constructor(message: string, output = '') {
    super(message)
    this.output = output
  }
}

export interface Progress {
  onPlan?(trials: number): void
  onTrial?(trial: Trial, verdict: string): void
}

type TrialResult = Omit<Result, 'runs'> & Pick<TrialRecord, 'runs'>

export class Explorer {
  readonly #context: TrialContext
  readonly #jobs: number
  #timeout: Timeout
  #clean: TrialRecord[] = []
  #noise = new Noise([], [])
  #baseline = new Baseline([], this.#noise)
  #lockstep: TrialRecord | undefined

  constructor(context: TrialContext, jobs: number, timeoutMs: number | undefined) {
    this.#context = context
    this.#jobs = jobs
    this.#timeout = timeoutMs === undefined ? CLEAN_TIMEOUT : { ms: timeoutMs, restartsOnProgress: false }
  }

  /** The trial in lockstep is played here already, since only that shows what the tool waits with. */
  async plan(): Promise<Trial[]> {
    this.#learn(await inParallel(['first', 'second'], this.#jobs, (which) => this.#playClean(which)))
    const { disagreements } = this.#baseline
    if (disagreements.length > 0) {
      throw new CleanRunError(`two clean runs cannot be compared: after the second, ${disagreements.join('; ')}`)
    }
    const runs = this.#clean.map(({ runs: [run] }) => run)
    const usualMs = TIME_TO_RETRY_MS + TIMES_THE_CLEAN_RUN * Math.max(...runs.map(({ ms }) => ms))
    this.#setDefaultTimeout(usualMs + LONGEST_POLL_INTERVAL_MS)
    const lockstep = (this.#lockstep = await this.#play(LOCKSTEP_TRIAL))
    // A tool may sleep after a failed poll, and again after the first that succeeds, before the clock has moved.
    this.#setDefaultTimeout(usualMs + 2 * lockstep.runs[0].longestPauseMs)

    const lagging = kindOf(this.#resultOf(LOCKSTEP_TRIAL, lockstep)) ? undefined : lockstep.runs[0].steps
    const steps = runs.map((run) => run.steps)
    return planTrials(steps, lagging, this.#noise, this.#context.tool.isProcess)
  }

  /** `results` are those with a finding. */
  async playAll(
    trials: readonly Trial[],
    progress: Progress,
  ): Promise<{ results: TrialResult[]; notStruck: Trial[]; last?: TrialRecord }> {
    let last: TrialRecord | undefined
    const repeatedNames: string[] = []
    const outcomes = await inParallel(trials, this.#jobs, async (planned) => {
      const { trial, played, kind } = await this.#playUntilFinding(planned)
      last = played
      if (kind && kind !== 'hang') repeatedNames.push(...(await this.#newNamesInTwoPlays(trial, played)))
      progress.onTrial?.(trial, played.hasStruck ? (kind ?? 'ok') : 'not struck')
      return { trial, hasStruck: played.hasStruck, suspect: kind && { runs: played.runs, end: played.end } }
    })
    // What two clean runs had in common by chance, such as the minute, is no ground for a finding. A third shows it.
    const needsThird = outcomes.some(({ suspect }) => suspect?.runs.at(-1)?.end === 'succeeded')
    const third = needsThird ? [await play(this.#context, this.#timeout)] : []
    this.#learn([...this.#clean, ...third.filter(({ runs: [run] }) => run.end === 'succeeded')])
    this.#learn(this.#clean, this.#newAmong(repeatedNames))
    return {
      results: outcomes.flatMap(({ trial, suspect }) => (suspect ? [this.#resultOf(trial, suspect)] : [])),
      notStruck: outcomes.filter(({ hasStruck }) => !hasStruck).map(({ trial }) => trial),
      last,
    }
  }

  notes(): string[] {
    const [{ hazards = [], runs = [] } = {}] = this.#clean
    if (runs[0]?.steps.length === 0) return ['The command sent no request to NOMAD_ADDR, so there was nothing to try.']
    return hazards.map(({ kind, reason }) => `A clean run has the hazard "${kind}", which may be meant. ${reason}`)
  }

  get timeoutMs(): number {
    return this.#timeout.ms
  }

  #setDefaultTimeout(ms: number): void {
    if (this.#timeout.restartsOnProgress) this.#timeout = { ms, restartsOnProgress: true }
  }

  /** Gives the first occurrence of the trial's step that has a finding, or else the first of all. */
  async #playUntilFinding(planned: Trial): Promise<{ trial: Trial; played: TrialRecord; kind?: FindingKind }> {
    const first = (planned.faultType === 'lockstep' && this.#lockstep) || (await this.#play(planned))
    for (const trial of [planned, ...(planned.later ?? [])]) {
      const played = trial === planned ? first : await this.#play(trial)
      const kind = played.hasStruck && kindOf(this.#resultOf(trial, played))
      if (kind) return { trial, played, kind }
    }
    return { trial: planned, played: first }
  }

  #play(trial: Trial): Promise<TrialRecord> {
    return play(this.#context, this.#timeout, { trial, noise: this.#noise })
  }

  async #playClean(which: string): Promise<TrialRecord> {
    const played = await play(this.#context, this.#timeout)
    const [run] = played.runs
    if (run.end === 'succeeded') return played
    const rejection = !this.#context.tool.isProcess && run.output ? ` (${run.output})` : ''
    const advice = which === 'first' ? '' : '. Does it keep anything outside NOMAD_CSI_MOCK_TRIAL_DIR?'
    throw new CleanRunError(
      `with no fault, the ${which} clean run ${describeEnd(run)}${rejection}${advice}`,
      run.output,
    )
  }

  /** `meant` are names that no clean run has, and that are known not to be made up. */
  #learn(clean: TrialRecord[], meant: readonly string[] = []): void {
    const start = clean[0]?.start ?? []
    const given = [...meant, ...namesInSummary(start), ...start.flatMap(({ values = {} }) => Object.values(values))]
    const used = clean.map(({ runs, end }) => [
      ...runs[0].steps.flatMap(({ text }) => namesIn(text)),
      ...namesInSummary(end),
    ])
    this.#clean = clean
    this.#noise = new Noise(given, used)
    const ends = clean.map(({ end }) => end)
    this.#baseline = new Baseline(ends, this.#noise)
  }

  /** A name that only a trial has is taken for made up, and shown as `*`, unless a second play has it too. */
  async #newNamesInTwoPlays(trial: Trial, { end }: TrialRecord): Promise<string[]> {
    const names = this.#newAmong(namesInSummary(end))
    const again = new Set(names.length > 0 ? namesInSummary((await this.#play(trial)).end) : [])
    return names.filter((name) => again.has(name))
  }

  /** The names that are masked though they hold no ID or time, and that are like none of a clean run. */
  #newAmong(names: readonly string[]): string[] {
    const noise = this.#noise
    const inCleanRuns = new Set(
      this.#clean.flatMap(({ end }) => namesInSummary(end)).map((name) => noise.maskName(name)),
    )
    return names.filter((name) => {
      const masked = noise.maskName(name)
      return masked !== name && noise.maskValue(name) === name && !inCleanRuns.has(masked)
    })
  }

  #resultOf(trial: Trial, { runs, end }: Pick<TrialRecord, 'runs' | 'end'>): TrialResult {
    return { trial, runs, differences: this.#baseline.differences(end) }
  }
}

/** After a failure none is started, and those under way are awaited, so that each can clean up. */
async function inParallel<Item, Done>(
  items: readonly Item[],
  jobs: number,
  work: (item: Item) => Promise<Done>,
): Promise<Done[]> {
  const done: Done[] = []
  const waiting = [...items.entries()]
  const errors: unknown[] = []
  async function worker(): Promise<void> {
    for (let next = waiting.shift(); next && errors.length === 0; next = waiting.shift()) {
      const [at, item] = next
      await work(item).then(
        (result) => (done[at] = result),
        (error: unknown) => errors.push(error),
      )
    }
  }
  await Promise.all(Array.from({ length: jobs }, worker))
  if (errors.length > 0) throw errors[0]
  return done
}
