import { goQuote } from '../../lang/go-text.ts'
import { unknownName } from '../../lang/suggest.ts'
import { Refusal } from '../refusal.ts'

const USAGE = 'It takes GET /v1/client/fs/logs/ALLOCATION?task=NAME&type=stdout.'

export const missingAllocationId = (): Refusal => new Refusal(400, 'must provide a valid alloc id', USAGE)

export const missingTaskName = (): Refusal => new Refusal(400, 'must provide task name', USAGE)

export const missingLogType = (): Refusal => new Refusal(400, 'must provide log type (stdout/stderr)', USAGE)

export const badOrigin = (): Refusal =>
  new Refusal(400, 'origin must be start or end', 'The offset counts from there. Default: start.')

export const badFlag = (name: string, text: string): Refusal =>
  new Refusal(
    400,
    `failed to parse ${name} field to boolean: strconv.ParseBool: parsing ${goQuote(text)}: invalid syntax`,
    `Set ${name} to true or false.`,
  )

export function badOffset(text: string): Refusal {
  const reason = /^[+-]?\d+$/.test(text) ? 'value out of range' : 'invalid syntax'
  const message = `error parsing offset: strconv.ParseInt: parsing ${goQuote(text)}: ${reason}`
  return new Refusal(400, message, 'offset is a whole number of bytes.')
}

export const noTaskToRead = (name: string, known: readonly string[]): Refusal =>
  new Refusal(400, `unknown task name ${goQuote(name)}`, `${unknownName('task', name, known)}.`)

export const taskNotStarted = (name: string, why = 'It waits for its volumes, or for its turn.'): Refusal =>
  new Refusal(404, `task ${goQuote(name)} not started yet. No logs available`, why)

export const logsDisabled = (name: string, stream: string): Refusal =>
  new Refusal(
    404,
    `log entry for task ${goQuote(name)} and log type ${goQuote(stream)} not found`,
    "The task's `logs` block has `disabled = true`.",
  )

/** For a token that is no good. `isForwarded` when the request got as far as the allocation's node. */
export const badLogToken = ({ hint }: Refusal, isForwarded: boolean): Refusal =>
  new Refusal(500, `${isForwarded ? 'rpc error: ' : ''}Permission denied`, hint)
