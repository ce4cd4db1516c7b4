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
  /** Whether it has changed something. Unknown until it is answered, as are the next three. */
  hasWritten?: boolean
  /** A digest. */
  answer?: string
  /** It repeats a request, and would have got the same answer. */
  isWait?: boolean
  /** A blocking read, or a stream. */
  isWatch?: boolean
}

/** In the order in which they are played. Of the findings with one cause, the first stands for all. */
const WAYS = ['lockstep', 'fail', 'lost-reply', 'timeout', 'cut', 'kill'] as const

export type Way = (typeof WAYS)[number]

export interface Trial {
  id: string
  way: Way
  /** The step that it strikes, as `Rounds` has it. A cut strikes a watch of any round. */
  target?: { key: string; round: number; operation: string }
  /** Whether the first run has lag, without which there is nothing to wait for. */
  hasLag: boolean
  /** In plain words. */
  fault: string
}

export const LOCKSTEP_TRIAL: Trial = {
  id: 'lockstep',
  way: 'lockstep',
  hasLag: true,
  fault: 'Nothing fails, but work takes time, as on a cluster',
}

const FAULTS: Record<Exclude<Way, 'lockstep'>, (step: string, type: Step['type']) => string> = {
  fail: (step, type) => (type === 'call' ? `${step} fails` : `${step} fails with "No cluster leader"`),
  'lost-reply': (step) => `${step} takes effect, and its reply is lost`,
  timeout: (step) => `${step} takes effect, and then times out`,
  cut: (step) => `${step} is cut off while it waits`,
  kill: (step) => `The command is killed right after ${step}`,
}

/**
 * Tells apart the repeats of a step that matter from those that do not. A poll or a retry stays in its round. A write
 * begins another once it has taken effect, and a read or a call once anything has.
 */
export class Rounds {
  readonly #noise: Noise
  readonly #last = new Map<string, { step: Step; round: number }>()

  constructor(noise: Noise) {
    this.#noise = noise
  }

  /** For each step in turn, as it arrives. */
  next(step: Step): { key: string; round: number } {
    const key = this.#noise.mask(step.text)
    const last = this.#last.get(key)
    const isNew =
      !last || (step.type === 'write' ? last.step.hasWritten !== false : step.writesBefore > last.step.writesBefore)
    const round = (last?.round ?? 0) + Number(isNew)
    this.#last.set(key, { step, round })
    return { key, round }
  }
}

interface Round {
  key: string
  round: number
  step: Step
  hasWritten: boolean
  /** It has changed nothing, and told nothing new. */
  isRepeat: boolean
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
  const [first = [], ...others] = clean.map((steps) => roundsOf(steps, noise).filter(({ isRepeat }) => !isRepeat))
  const nameOf = ({ key, round }: Round): string => `${round} ${key}`
  const namesInOthers = others.map((rounds) => new Set(rounds.map(nameOf)))
  const common = first.filter((round) => namesInOthers.every((names) => names.has(nameOf(round))))

  const underLag = roundsOf(lagging ?? [], noise)
  const withoutLag = new Set(first.map(({ key }) => key))
  const onlyUnderLag = underLag.filter(({ key, round }) => round === 1 && !withoutLag.has(key))
  const waitedWith = new Set(underLag.filter(({ isPoll, isWatch }) => isPoll || isWatch).map(({ key }) => key))
  const watches = groupBy(
    [...underLag, ...common].filter(({ isWatch }) => isWatch),
    ({ key }) => key,
  )

  const trials = [
    ...[...common, ...onlyUnderLag].flatMap((round) =>
      waysOf(round, canKill).map((way) =>
        trialOf(way, round, !withoutLag.has(round.key) || (way === 'fail' && waitedWith.has(round.key))),
      ),
    ),
    ...[...watches].map(([key, [round]]) => trialOf('cut', { ...round, round: 1 }, waitedWith.has(key))),
  ]
  return withDistinctIds([LOCKSTEP_TRIAL, ...trials].sort(inOrder))
}

function roundsOf(steps: readonly Step[], noise: Noise): Round[] {
  const rounds = new Rounds(noise)
  const placed = steps.map((step) => ({ step, ...rounds.next(step) }))
  const lastAnswers = new Map<string, string | undefined>()
  return [...groupBy(placed, ({ key, round }) => `${round} ${key}`).values()].map((members) => {
    const [{ key, round, step }] = members
    const any = (flag: 'hasWritten' | 'isWatch' | 'isWait'): boolean => members.some((member) => member.step[flag])
    const hasWritten = any('hasWritten')
    const isRepeat = round > 1 && !hasWritten && (step.type !== 'read' || step.answer === lastAnswers.get(key))
    lastAnswers.set(key, members.at(-1)?.step.answer)
    return { key, round, step, hasWritten, isRepeat, isWatch: any('isWatch'), isPoll: any('isWait') }
  })
}

function waysOf({ step, hasWritten }: Round, canKill: boolean): (keyof typeof FAULTS)[] {
  if (!hasWritten) return ['fail']
  if (step.type === 'call') return ['fail', 'timeout']
  return canKill ? ['fail', 'lost-reply', 'kill'] : ['fail', 'lost-reply']
}

function trialOf(way: keyof typeof FAULTS, { key, round, step: { operation, type } }: Round, hasLag: boolean): Trial {
  // An ID needs no quotes in a shell, and holds neither the `*` nor the comma that --accept gives a meaning.
  const names = namesIn(key).map((name) => name.replace(/[^\w./-]/g, '_'))
  return {
    id: [way, operation, ...names, ...(round > 1 ? [round] : [])].join(':'),
    way,
    target: { key, round, operation },
    hasLag,
    fault: FAULTS[way](`${unquotedPath(key)}${round > 1 ? ` (occurrence ${round})` : ''}`, type),
  }
}

/** Not by position, which differs between the runs of a tool that sends requests in parallel. */
function inOrder(a: Trial, b: Trial): number {
  const [left, right] = [`${a.id} ${a.fault}`, `${b.id} ${b.fault}`]
  return WAYS.indexOf(a.way) - WAYS.indexOf(b.way) || Number(left > right) - Number(left < right)
}

function withDistinctIds(trials: readonly Trial[]): Trial[] {
  return [...groupBy(trials, ({ id }) => id).values()].flatMap((alike) =>
    alike.map((trial, at) => (at === 0 ? trial : { ...trial, id: `${trial.id}+${at}` })),
  )
}
