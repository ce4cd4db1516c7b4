// Learns what a tool does from its clean runs, plays trials, and compares how they end with how those did.
import { InputError } from '../lang/input-error.ts'
import { Baseline } from './compare.ts'
import { endInWords, kindOf, type Result } from './findings.ts'
import { namesInSummary } from './item.ts'
import { namesIn, Noise } from './noise.ts'
import { LOCKSTEP_TRIAL, planTrials, type Trial } from './plan.ts'
import { play, type Played, type Setting, type Timeout } from './play.ts'

const CLEAN_TIMEOUT: Timeout = { ms: 600_000, isPatience: true }
/** A tool may sleep before it retries, which it never does in a clean run. */
const TIME_TO_RETRY_MS = 15_000
const TIMES_THE_CLEAN_RUN = 5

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

type PlayedResult = Omit<Result, 'runs'> & Pick<Played, 'runs'>

export class Explorer {
  readonly #setting: Setting
  readonly #jobs: number
  readonly #isTimeoutGiven: boolean
  #timeout: Timeout
  #clean: Played[] = []
  #noise = new Noise([], [])
  #baseline = new Baseline([], this.#noise)
  #lockstep: Played | undefined

  constructor(setting: Setting, jobs: number, timeoutMs: number | undefined) {
    this.#setting = setting
    this.#jobs = jobs
    this.#isTimeoutGiven = timeoutMs !== undefined
    this.#timeout = timeoutMs === undefined ? CLEAN_TIMEOUT : { ms: timeoutMs, isPatience: false }
  }

  /** The trial in lockstep is played here already, since only that shows what the tool waits with. */
  async plan(): Promise<Trial[]> {
    this.#learn(await inParallel(['first', 'second'], this.#jobs, (which) => this.#playClean(which)))
    const { disagreements } = this.#baseline
    if (disagreements.length > 0) {
      throw new CleanRunError(`two clean runs cannot be compared: after the second, ${disagreements.join('; ')}`)
    }
    const runs = this.#clean.map(({ runs: [run] }) => run)
    const slowest = Math.max(...runs.map(({ ms }) => ms))
    if (!this.#isTimeoutGiven)
      this.#timeout = { ms: TIME_TO_RETRY_MS + TIMES_THE_CLEAN_RUN * slowest, isPatience: true }

    const lockstep = (this.#lockstep = await this.#play(LOCKSTEP_TRIAL))
    const lagging = kindOf(this.#resultOf(LOCKSTEP_TRIAL, lockstep)) ? undefined : lockstep.runs[0].steps
    const steps = runs.map((run) => run.steps)
    return planTrials(steps, lagging, this.#noise, this.#setting.tool.isProcess)
  }

  /** `results` are those with a finding. */
  async playAll(
    trials: readonly Trial[],
    progress: Progress,
  ): Promise<{ results: PlayedResult[]; notStruck: Trial[]; last?: Played }> {
    let last: Played | undefined
    const outcomes = await inParallel(trials, this.#jobs, async (trial) => {
      const played = (last = (trial.way === 'lockstep' && this.#lockstep) || (await this.#play(trial)))
      const kind = played.hasStruck ? kindOf(this.#resultOf(trial, played)) : undefined
      progress.onTrial?.(trial, played.hasStruck ? (kind ?? 'ok') : 'not struck')
      return { trial, hasStruck: played.hasStruck, suspect: kind && { runs: played.runs, end: played.end } }
    })
    if (outcomes.some(({ suspect }) => suspect?.runs.at(-1)?.end === 'succeeded')) await this.#learnAgain()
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

  #play(trial: Trial): Promise<Played> {
    return play(this.#setting, this.#timeout, { trial, noise: this.#noise })
  }

  async #playClean(which: string): Promise<Played> {
    const played = await play(this.#setting, this.#timeout)
    const [run] = played.runs
    if (run.end === 'succeeded') return played
    const rejection = !this.#setting.tool.isProcess && run.output ? ` (${run.output})` : ''
    const advice = which === 'first' ? '' : '. Does it keep anything outside NOMAD_CSI_MOCK_TRIAL_DIR?'
    throw new CleanRunError(`with no fault, the ${which} clean run ${endInWords(run)}${rejection}${advice}`, run.output)
  }

  #learn(clean: Played[]): void {
    const start = clean[0]?.start ?? []
    const given = [...namesInSummary(start), ...start.flatMap(({ values = {} }) => Object.values(values))]
    const used = clean.map(({ runs, end }) => [
      ...runs[0].steps.flatMap(({ text }) => namesIn(text)),
      ...namesInSummary(end),
    ])
    this.#clean = clean
    this.#noise = new Noise(given, used)
    const ends = clean.map(({ end }) => end)
    this.#baseline = new Baseline(ends, this.#noise)
  }

  /** What two clean runs had in common by chance, such as the minute, is no ground for a finding. A third shows it. */
  async #learnAgain(): Promise<void> {
    const third = await play(this.#setting, this.#timeout)
    if (third.runs[0].end === 'succeeded') this.#learn([...this.#clean, third])
  }

  #resultOf(trial: Trial, { runs, end }: Pick<Played, 'runs' | 'end'>): PlayedResult {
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
