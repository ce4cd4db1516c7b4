// Refusals of the parameters that reads share, of searches and of the event stream.
import { UnknownField } from '../../lang/filter/select.ts'
import { goQuote } from '../../lang/go-text.ts'
import type { InputError } from '../../lang/input-error.ts'
import { unknownName } from '../../lang/suggest.ts'
import { Refusal } from '../refusal.ts'

export const badStale = (): Refusal =>
  new Refusal(
    400,
    'Expect `true` or `false` for `stale` query string parameter',
    'Send stale alone, or as true or false.',
  )

export const badPageSize = (): Refusal =>
  new Refusal(
    400,
    'Expect a number for `per_page` query string parameter',
    'per_page is a 32-bit integer; 0 means all.',
  )

export const badWait = (): Refusal =>
  new Refusal(400, 'Invalid wait time', 'wait is a duration with a unit, such as 30s or 1m30s.')

export const badIndex = (): Refusal =>
  new Refusal(400, 'Invalid index', 'index is a whole number from 0 up: the X-Nomad-Index of an earlier reply.')

export const badUuidPrefix = (noun: string, { message }: InputError): Refusal =>
  new Refusal(
    500,
    `${noun} lookup failed: index error: ${message}`,
    'Here prefix is the start of a UUID: an even number of hexadecimal digits.',
  )

export const unreadableFilter = ({ message }: InputError): Refusal =>
  new Refusal(
    400,
    `failed to create result paginator: failed to read filter expression: ${message}`,
    'A filter looks like: PluginID == "sim" and Name matches "^db". Quote values with a hyphen; there is no < or >.',
  )

/** The hint repeats no value, since a filter may hold a guess at a secret and hints are logged. */
export const inapplicableFilter = (error: InputError): Refusal =>
  new Refusal(
    400,
    `failed to read result page: ${error.message}`,
    error instanceof UnknownField
      ? `A filter sees the stored record, not the list's entry: ${error.advice}`
      : 'The filter must suit every record that it meets. Guard optional parts, as in: MountOptions is not nil and ...',
  )

export const unknownContext = (context: string, contexts: readonly string[]): Refusal =>
  new Refusal(
    500,
    `context must be one of [${contexts.join(' ')}] or 'all' for all contexts; got ${goQuote(context)}`,
    unknownName('Context', context, [...contexts, 'all']),
  )

export const textTooShort = (length: number, shortest: number): Refusal =>
  new Refusal(
    500,
    `fuzzy search query must be at least ${shortest} characters, got ${length}`,
    'Send a longer Text, or search by Prefix at /v1/search.',
  )

export const badStreamIndex = (text: string, problem: string): Refusal =>
  new Refusal(
    400,
    `Unable to parse index: strconv.Atoi: parsing ${goQuote(text)}: ${problem}`,
    'index is the whole number of the first write to replay.',
  )

export const badTopic = (topic: string): Refusal =>
  new Refusal(
    400,
    `Invalid topic query: error parsing topics: Invalid key value pair for topic, topic: ${topic}`,
    'Write topic=TOPIC or topic=TOPIC:KEY, with one colon at most, and repeat the parameter for more.',
  )
