import { goQuote, multiError } from '../../lang/go-text.ts'
import type { Problem } from '../jobs/validate/problem.ts'
import { Refusal } from '../refusal.ts'

const CAUSES_IN_HINT = 3

export function invalidJob(problems: Problem[]): Refusal {
  const causes = [...new Set(problems.flatMap((problem) => problem.causes))].slice(0, CAUSES_IN_HINT)
  const hint = `Correct the job and submit it again. ${causes.join(' ')}`
  return new Refusal(500, multiError(problems.map(({ text }) => text)), hint)
}

/** A mistake that stops Nomad while it adds to the job, and so before it validates. */
export function jobMutatorFailed(mutator: string, problem: Problem): Refusal {
  return invalidJob([problem]).reworded(() => `error in job mutator ${mutator}: ${problem.text}`)
}

export function scalingInSystemJob(): Refusal {
  const hint = 'A system job runs on every node that suits it. Remove the `scaling` block.'
  return new Refusal(400, 'Task groups with job type system do not support scaling blocks', hint)
}

export function jobTooLarge(count: number, what: string, limit: number): Refusal {
  const text = `job asks for ${count} ${what}, and the limit is ${limit}`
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

export const jobNotSpecified = (): Refusal =>
  new Refusal(400, 'Job must be specified', 'Wrap the job in the body: {"Job": {...}}.')

const SET_ID = "Set the job's ID; its Name does not stand in for it."

export const jobIdNotProvided = (): Refusal => new Refusal(400, "Job ID hasn't been provided", SET_ID)

export const plannedJobWithoutId = (): Refusal => new Refusal(400, 'Job must have a valid ID', SET_ID)

const SAME_ID = 'The ID in the path and the one in the body must be the same.'

export const jobIdMismatch = (): Refusal => new Refusal(400, 'Job ID does not match name', SAME_ID)

export const plannedJobIdMismatch = (): Refusal => new Refusal(400, 'Job ID does not match', SAME_ID)

export const evaluatedJobIdMismatch = (): Refusal => new Refusal(400, 'JobID not same as job name', SAME_ID)

export const evaluatedJobWithoutId = (): Refusal =>
  new Refusal(400, 'Job ID must be specified', 'Set JobID in the body, or send no body.')

export const stoppedJobWithoutId = (): Refusal =>
  new Refusal(500, 'missing job ID for deregistering', "Put the job's ID in the path: DELETE /v1/job/ID.")

export const badEvalPriority = (): Refusal =>
  new Refusal(400, 'Eval priority must be between 1 and 100 inclusively', "Leave it out to use the job's priority.")

export const regionOnlyInBody = (region: string): Refusal =>
  new Refusal(
    501,
    'nomad-csi-mock does not forward a job to the region in its body',
    `Add ?region=${region} to the URL.`,
  )

const whereIs = (namespace: string, id: string): string =>
  `The namespace ${goQuote(namespace)} has no job ${goQuote(id)}. GET /v1/jobs?namespace=* lists all jobs.`

/** Nomad answers a read with 404, and a write with 500. */
export const jobNotFound = (namespace: string, id: string, status: 404 | 500 = 404): Refusal =>
  new Refusal(status, 'job not found', whereIs(namespace, id))

export const jobVersionsNotFound = (namespace: string, id: string): Refusal =>
  new Refusal(404, 'job versions not found', whereIs(namespace, id))

export const badSubmissionVersion = (): Refusal =>
  new Refusal(400, 'Unable to parse job submission version parameter', "Name the job's version, as in ?version=0.")

export const jobSourceNotFound = (): Refusal =>
  new Refusal(
    404,
    'job source not found',
    'A version has a source only if it was registered with a Submission, and its CSI_SIM held no requiredSecrets.',
  )

export const templateJobEvaluated = (kind: 'periodic' | 'parameterized'): Refusal =>
  new Refusal(
    500,
    `can't evaluate ${kind} job`,
    `A ${kind} job only launches other jobs, and has no allocations itself.`,
  )

export const namedJobNotFound = (namespace: string, id: string, status: 404 | 500): Refusal =>
  new Refusal(status, `job ${goQuote(id)} not found`, whereIs(namespace, id))
