import { formatDuration as shown } from '../../../lang/duration.ts'
import { goQuote } from '../../../lang/go-text.ts'
import { SECOND } from '../blocks/fields.ts'
import type { ReschedulePolicy } from '../blocks/policies.ts'
import { broken, type Problems } from './problem.ts'

const DELAY_FUNCTIONS = ['constant', 'exponential', 'fibonacci']

export function* rescheduleProblems(policy: ReschedulePolicy): Problems {
  const { Attempts, Interval, Unlimited, Delay, DelayFunction, MaxDelay } = policy
  if (Attempts <= 0 && !Unlimited) return
  if (Attempts > 0 && Interval <= 0) yield 'Interval must be a non zero value if Attempts > 0'
  if (Attempts > 0 && Unlimited) {
    yield `Reschedule Policy with Attempts = ${Attempts}, Interval = ${shown(Interval)}, and Unlimited = true is ambiguous`
    yield 'If Attempts >0, Unlimited cannot also be set to true'
  }
  const grows = DelayFunction !== 'constant'
  const ofDelays = broken([
    [Delay < 5 * SECOND, `Delay cannot be less than 5s (got ${shown(Delay)})`],
    [
      !DELAY_FUNCTIONS.includes(DelayFunction),
      `Invalid delay function ${goQuote(DelayFunction)}, must be one of [${DELAY_FUNCTIONS.map(goQuote).join(' ')}]`,
    ],
    [grows && MaxDelay < 5 * SECOND, `Max Delay cannot be less than 5s (got ${shown(Delay)})`],
    [grows && MaxDelay < Delay, `Max Delay cannot be less than Delay ${shown(Delay)} (got ${shown(MaxDelay)})`],
  ])
  yield* ofDelays
  if (Unlimited) return
  if (Interval < 15 * SECOND) yield `Interval cannot be less than 15s (got ${shown(Interval)})`
  if (ofDelays.length === 0) yield* fitProblems(policy)
}

function* fitProblems(policy: ReschedulePolicy): Problems {
  const { Attempts, Interval, Delay, DelayFunction, MaxDelay } = policy
  const { early, step } = attemptTimes(policy)
  const times = early.slice(0, Attempts)
  const [last = 0n, later] = [times.at(-1), BigInt(Attempts - times.length)]
  // An exponential attempt must come before the interval's end, so Nomad refuses the interval that it advises.
  const end = BigInt(Interval) - (DelayFunction === 'exponential' ? 1n : 0n)
  const fittingLater = end < last ? 0n : step === 0n ? later : (end - last) / step
  const fitting = times.filter((time) => time <= end).length + Number(fittingLater)
  if (fitting >= Attempts) return

  const delays =
    DelayFunction === 'constant'
      ? `${shown(Delay)} and delay function "constant"`
      : `${shown(Delay)}, delay function ${goQuote(DelayFunction)}, and delay ceiling ${shown(MaxDelay)}`
  const needed = last + later * step
  const second = BigInt(needed < 0n ? -SECOND : SECOND)
  yield `Nomad can only make ${fitting} attempts in ${shown(Interval)} with initial delay ${delays}`
  yield `Set the interval to at least ${shown(((needed + second / 2n) / second) * second)} to accommodate ${Attempts} attempts`
}

/** When Nomad reckons each attempt to be made: first at the times of `early`, and from then on one every `step`. */
function attemptTimes({ Delay, DelayFunction, MaxDelay }: ReschedulePolicy): { early: bigint[]; step: bigint } {
  const [delay, ceiling] = [BigInt(Delay), BigInt(MaxDelay)]
  if (DelayFunction === 'constant') return { early: [delay], step: delay }
  const early = [delay]
  if (DelayFunction === 'fibonacci') {
    for (let [before, time] = [delay, delay]; time <= ceiling; [before, time] = [time, before + time]) early.push(time)
    return { early: [...early, ceiling], step: ceiling }
  }
  // After some 30 attempts Nomad's doubling overflows, and in the end every attempt counts as made at once.
  for (let doublings = 1n; doublings < 64n; doublings++) {
    const doubled = BigInt.asIntN(64, delay << doublings)
    early.push(doubled > ceiling ? (early.at(-1) ?? 0n) + ceiling : doubled)
  }
  return { early, step: 0n }
}
