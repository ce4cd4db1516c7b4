// From what a tool did in its clean runs to one trial for each way in which it can be let down.
import { groupBy } from '../lang/collections.ts'
import { namesIn, unquotedPath, type Noise } from './noise.ts'

/** A request of the tool's, or a CSI call that it caused. */
export interface Step {
  /** A `read` is a GET, and a `write` any other request, whether or not it changes something. */
  type: 'read' | 'write' | 'call'
  /** The route's name, or the call's. */
  operation: string
  /** Such as `PUT /v1/job/"web"`, or `GET /v1/evaluation/:id for "web"`. */
  text: string
  /** How many of the tool's requests had changed something by then. */
  writesBefore: number
  /** Whether it has changed something. Unknown until it is answered, as are the next two. */
  hasWritten?: boolean
  /** Whether it repeats a request, and would have got the same answer. */
  isWait?: boolean
  /** A blocking read, or a stream. */
  isWatch?: boolean
}

/** In the order in which they are played. Of the findings with one cause, the first stands for all. */
const FAULT_TYPES = ['lockstep', 'fail', 'lost-reply', 'timeout', 'cut', 'kill'] as const

export type FaultType = (typeof FAULT_TYPES)[number]

export interface Trial {
  id: string
  faultType: FaultType
  /** The step that it strikes, as `OccurrenceCounter` counts it. A cut strikes any occurrence of a watch. */
  target?: { key: string; occurrence: number; operation: string }
  /** Whether the first run has lag, without which there is nothing to wait for. */
  hasLag: boolean
  /** In plain words. */
  fault: string
  /**
   * The same fault at the later occurrences of a read. They share the trial's ID, since in a tool that works in
   * parallel their number depends on how its reads fall between its writes.
   */
  later?: Trial[]
}

export const LOCKSTEP_TRIAL: Trial = {
  id: 'lockstep',
  faultType: 'lockstep',
  hasLag: true,
  fault: 'Nothing fails, but work takes time, as on a cluster',
}

const FAULTS: Record<Exclude<FaultType, 'lockstep'>, (step: string, type: Step['type']) => string> = {
  fail: (step, type) => (type === 'call' ? `${step} fails` : `${step} fails with "No cluster leader"`),
  'lost-reply': (step) => `${step} takes effect, and its reply is lost`,
  timeout: (step) => `${step} takes effect, and then times out`,
  cut: (step) => `${step} is cut off while it waits`,
  kill: (step) => `The command is killed right after ${step}`,
}

/**
 * Numbers the occurrences of each step. A poll or a retry keeps its number. A write gets the next once it has taken
 * effect, and a read or a call once any write has.
 */
export class OccurrenceCounter {
  readonly #noise: Noise
  readonly #last = new Map<string, { step: Step; occurrence: number }>()

  constructor(noise: Noise) {
    this.#noise = noise
  }

  /** For each step in turn, as it arrives. */
  next(step: Step): { key: string; occurrence: number } {
    const key = this.#noise.mask(step.text)
    const last = this.#last.get(key)
    const isNew =
      !last || (step.type === 'write' ? last.step.hasWritten !== false : step.writesBefore > last.step.writesBefore)
    const occurrence = (last?.occurrence ?? 0) + Number(isNew)
    this.#last.set(key, { step, occurrence })
    return { key, occurrence }
  }
}

/** A step, with its polls and retries. */
interface Occurrence {
  key: string
  occurrence: number
  step: Step
  hasWritten: boolean
  isWatch: boolean
  isPoll: boolean
}

/**
 * `lagging` is the run in lockstep, if the tool got through it. A step is tried only if every clean run took it. One
 * that the tool waits with is tried under lag, where to stop waiting has consequences.
 */
export function planTrials(
  clean: readonly Step[][],
  lagging: Step[] | undefined,
  noise: Noise,
  canKill: boolean,
): Trial[] {
  const runs = clean.map((steps) => occurrencesOf(steps, noise))
  const underLag = occurrencesOf(lagging ?? [], noise)
  const withoutLag = groupBy(runs.flat(), ({ key }) => key)
  const waitedWith = new Set(underLag.filter(({ isPoll, isWatch }) => isPoll || isWatch).map(({ key }) => key))

  const inEveryRun = [...groupBy(runs.flat(), ({ key, occurrence }) => `${occurrence} ${key}`).values()]
    .filter(({ length }) => length === runs.length)
    .map(([first]) => first)
  const onlyUnderLag = underLag.filter(({ key, occurrence }) => occurrence === 1 && !withoutLag.has(key))

  function trialsOf(target: Occurrence): Trial[] {
    const { key, occurrence } = target
    const needsLag = (faultType: FaultType): boolean =>
      !withoutLag.has(key) || (faultType === 'fail' && waitedWith.has(key))
    const trials = faultTypesOf(target, canKill).map((type) => trialOf(type, target, needsLag(type)))
    if (target.hasWritten) return trials
    if (occurrence > 1) return []
    const later = [...groupBy(withoutLag.get(key) ?? [], (other) => other.occurrence).values()]
      .filter(([other]) => other.occurrence > 1 && !other.hasWritten)
      .map(([other]) => trialOf('fail', other, needsLag('fail')))
    return trials.map((trial) => ({ ...trial, later }))
  }

  const watches = groupBy(
    [...underLag, ...inEveryRun].filter(({ isWatch }) => isWatch),
    ({ key }) => key,
  )
  const cuts = [...watches].map(([key, [watch]]) => trialOf('cut', { ...watch, occurrence: 1 }, waitedWith.has(key)))
  return withDistinctIds([LOCKSTEP_TRIAL, ...[...inEveryRun, ...onlyUnderLag].flatMap(trialsOf), ...cuts].sort(inOrder))
}

function occurrencesOf(steps: readonly Step[], noise: Noise): Occurrence[] {
  const counter = new OccurrenceCounter(noise)
  const counted = steps.map((step) => ({ step, ...counter.next(step) }))
  return [...groupBy(counted, ({ key, occurrence }) => `${occurrence} ${key}`).values()].map((members) => {
    const any = (flag: 'hasWritten' | 'isWatch' | 'isWait'): boolean => members.some(({ step }) => step[flag])
    return { ...members[0], hasWritten: any('hasWritten'), isWatch: any('isWatch'), isPoll: any('isWait') }
  })
}

function faultTypesOf({ step, hasWritten }: Occurrence, canKill: boolean): (keyof typeof FAULTS)[] {
  if (!hasWritten) return ['fail']
  if (step.type === 'call') return ['fail', 'timeout']
  return canKill ? ['fail', 'lost-reply', 'kill'] : ['fail', 'lost-reply']
}

function trialOf(
  faultType: keyof typeof FAULTS,
  { key, occurrence, step: { operation, type } }: Occurrence,
  hasLag: boolean,
): Trial {
  // An ID needs no quotes in a shell, and holds neither the `*` nor the comma that --accept gives a meaning.
  const names = namesIn(key).map((name) => name.replace(/[^\w./-]/g, '_'))
  return {
    id: [faultType, operation, ...names, ...(occurrence > 1 ? [occurrence] : [])].join(':'),
    faultType,
    target: { key, occurrence, operation },
    hasLag,
    fault: FAULTS[faultType](`${unquotedPath(key)}${occurrence > 1 ? ` (occurrence ${occurrence})` : ''}`, type),
  }
}

/** Not by position, which differs between the runs of a tool that sends requests in parallel. */
function inOrder(a: Trial, b: Trial): number {
  const [left, right] = [`${a.id} ${a.fault}`, `${b.id} ${b.fault}`]
  return (
    FAULT_TYPES.indexOf(a.faultType) - FAULT_TYPES.indexOf(b.faultType) || Number(left > right) - Number(left < right)
  )
}

function withDistinctIds(trials: readonly Trial[]): Trial[] {
  return [...groupBy(trials, ({ id }) => id).values()].flatMap((alike) =>
    alike.map((trial, at) => {
      const id = at === 0 ? trial.id : `${trial.id}+${at}`
      return { ...trial, id, later: trial.later?.map((other) => ({ ...other, id })) }
    }),
  )
}
