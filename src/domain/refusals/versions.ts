// Refusals of the routes that name one version of a job.
import { goQuote } from '../../lang/go-text.ts'
import type { Int64 } from '../../lang/int64.ts'
import { Refusal } from '../refusal.ts'

const WHICH_VERSIONS =
  'GET /v1/job/ID/versions lists those that are kept: the tagged ones, and six more with the latest stable one.'

export const versionWithoutJobId = (): Refusal =>
  new Refusal(400, 'JobID must be specified', "The body must repeat the job's ID, as JobID.")

export const jobVersionNotFound = (namespace: string, id: string, version: number): Refusal =>
  new Refusal(
    500,
    `job ${goQuote(id)} in namespace ${goQuote(namespace)} at version ${version} not found`,
    WHICH_VERSIONS,
  )

export const revertedToItself = (): Refusal =>
  new Refusal(500, "can't revert to current version", 'JobVersion names the version to go back to. Left out, it is 0.')

export const jobVersionConflict = (current: number, expected: number): Refusal =>
  new Refusal(
    500,
    `Current job has version ${current}; enforcing version ${expected}`,
    'The job has changed since. Read it again, and send its Version as EnforcePriorVersion.',
  )

export const noVersionToTag = (id: string, version: number): Refusal =>
  new Refusal(500, `job ${goQuote(id)} version ${version} not found`, WHICH_VERSIONS)

export const tagTaken = (tag: string, id: string): Refusal =>
  new Refusal(
    500,
    `tag ${goQuote(tag)} already exists on a different version of job ${goQuote(id)}`,
    'Remove it from that version first, or choose another name.',
  )

export const noTagToRemove = (tag: string, id: string): Refusal =>
  new Refusal(500, `tag ${goQuote(tag)} not found on job ${goQuote(id)}`, WHICH_VERSIONS)

export const noTagInPath = (): Refusal =>
  new Refusal(404, 'invalid job tag endpoint', 'The path is /v1/job/ID/versions/TAG/tag.')

export const noVersionToCompare = (version: Int64): Refusal =>
  new Refusal(500, `version ${version} not found`, WHICH_VERSIONS)

export const noTagToCompare = (tag: string): Refusal =>
  new Refusal(500, `tag ${goQuote(tag)} not found`, WHICH_VERSIONS)

export function badVersionToCompare(text: string): Refusal {
  const reason = `strconv.ParseUint: parsing ${goQuote(text)}: ${/^\d+$/.test(text) ? 'value out of range' : 'invalid syntax'}`
  return new Refusal(
    500,
    `Failed to parse value of "diff_version" (${text}) as a uint64: ${reason}`,
    "It takes a version's number.",
  )
}
