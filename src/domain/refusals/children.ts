// Refusals of a dispatch, and of a forced launch.
import { goQuote } from '../../lang/go-text.ts'
import { Refusal } from '../refusal.ts'

const refuse = (message: string, hint: string): Refusal => new Refusal(500, message, hint)
const goList = (keys: readonly string[]): string => `[${keys.join(' ')}]`

export const dispatchedJobIdMismatch = (): Refusal =>
  new Refusal(400, 'Job ID does not match', 'Leave JobID out of the body, or give the one in the path.')

export const noJobToDispatch = (namespace: string, id: string): Refusal =>
  refuse('parameterized job not found', `The namespace ${goQuote(namespace)} has no job ${goQuote(id)}.`)

export const notParameterized = (id: string): Refusal =>
  refuse(
    `Specified job ${goQuote(id)} is not a parameterized job`,
    'Only a job that was registered with a `parameterized` block can be dispatched, and its children cannot.',
  )

export const dispatchOfStoppedJob = (id: string): Refusal =>
  refuse(`Specified job ${goQuote(id)} is stopped`, 'Register the job again first.')

export const payloadRequired = (): Refusal =>
  refuse('Payload is not provided but required by parameterized job', 'Send a Payload, in base64.')

export const payloadForbidden = (): Refusal =>
  refuse('Payload provided but forbidden by parameterized job', "Send no Payload, or change the job's `payload`.")

export const payloadTooLarge = (size: number, limit: number): Refusal =>
  refuse(`Payload exceeds maximum size; ${size} > ${limit}`, 'Send a reference to the data in Meta instead.')

export const metaNotPermitted = (keys: readonly string[], permitted: readonly string[]): Refusal =>
  refuse(
    `Dispatch request included unpermitted metadata keys: ${goList(keys)}`,
    `The job's \`meta_required\` and \`meta_optional\` name only ${goList(permitted)}.`,
  )

export const metaMissing = (keys: readonly string[]): Refusal =>
  refuse(`Dispatch did not provide required meta keys: ${goList(keys)}`, 'Give each a value in Meta.')

export const badDispatchPriority = (): Refusal =>
  refuse('dispatch job priority must be between [1, 100]', "Leave Priority out to use the job's own.")

export const notPeriodic = (): Refusal =>
  refuse("can't force launch non-periodic job", 'Only a job with a `periodic` block can be launched.')

export const notLaunchable = (namespace: string, id: string): Refusal =>
  refuse(
    `force launch for job ${goQuote(id)} failed: can't force run non-tracked job ${goQuote(id)} (${namespace})`,
    'A periodic job cannot be launched while it is stopped or not `enabled`. If it is parameterized too, dispatch it and launch the child.',
  )
