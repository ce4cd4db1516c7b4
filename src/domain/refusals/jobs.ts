import { goQuote, multiError } from '../../lang/go-text.ts'
import { LIMITS } from '../../lang/limits.ts'
import type { Problem } from '../job/validate/problem.ts'
import { Refusal } from '../refusal.ts'

const CAUSES_IN_HINT = 3

export function invalidJob(problems: Problem[]): Refusal {
  const causes = [...new Set(problems.flatMap((problem) => problem.causes))].slice(0, CAUSES_IN_HINT)
  const hint = `Correct the job and submit it again. ${causes.join(' ')}`
  return new Refusal(500, multiError(problems.map(({ text }) => text)), hint)
}

export function tooManyAllocations(count: number): Refusal {
  const text = `job asks for ${count} allocations, and the limit is ${LIMITS.allocationsPerJob}`
  return new Refusal(400, text, "Lower the groups' counts, or split the job.")
}

export function malformedSimulation(task: string, problem: string): Refusal {
  const hint = 'CSI_SIM holds the plugin\'s options as a JSON object, such as {"maxVolumes": 2}.'
  return new Refusal(400, `invalid CSI_SIM in task ${goQuote(task)}: ${problem}`, hint)
}

export function jobKindChanged(change: string): Refusal {
  const hint = 'A job keeps its kind for life. Purge it first (`nomad job stop -purge`), or use another ID.'
  return new Refusal(500, `cannot update ${change}`, hint)
}

export function jobIndexConflict(expected: number | bigint, conflict: string): Refusal {
  const hint = "Send the job's current JobModifyIndex, or 0 for a job that must not exist yet."
  return new Refusal(500, `Enforcing job modify index ${expected}: ${conflict}`, hint)
}
