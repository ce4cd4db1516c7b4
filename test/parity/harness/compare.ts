import { stringifyExact } from '../../support/exact-json.ts'
import type { Entry } from './entry.ts'
import { withoutIndexes } from './indexes.ts'
import type { Difference, Step } from './session.ts'

const SHOWN_LENGTH = 500

const show = (value: unknown) => stringifyExact(value)?.slice(0, SHOWN_LENGTH) ?? 'nothing'
const isContainer = (value: unknown) => value !== null && typeof value === 'object'

/** One line for each place where two values differ. The order of keys counts. */
export function differences(expected: any, actual: any, path = ''): string[] {
  if (!isContainer(expected) || !isContainer(actual) || Array.isArray(expected) !== Array.isArray(actual)) {
    return expected === actual ? [] : [`${path}: expected ${show(expected)}, got ${show(actual)}`]
  }
  const [expectedFields, actualFields] = [definedFields(expected), definedFields(actual)]
  const [expectedKeys, actualKeys] = [[...expectedFields.keys()], [...actualFields.keys()]]
  const found = [...new Set([...expectedKeys, ...actualKeys])].flatMap((key) =>
    differences(expectedFields.get(key), actualFields.get(key), path ? `${path}.${key}` : key),
  )
  const isReordered = path !== '' && found.length === 0 && expectedKeys.join() !== actualKeys.join()
  return isReordered ? [`${path}: expected the key order ${expectedKeys}, got ${actualKeys}`] : found
}

function definedFields(container: object): Map<string, unknown> {
  return new Map(Object.entries(container).filter(([, value]) => value !== undefined))
}

/** Everything that is wrong with the emulator's answer to a step, given Nomad's. */
export function faults(nomads: Entry, { entry: ours, options, hint }: Step): string[] {
  const [recorded, entry] = [nomads, ours].map(withoutIndexes)
  if (recorded.step !== entry.step) return [`the recording has "${recorded.step}" here: record the scenario again`]
  const { differs, ownWordsAfter: prefix } = options
  const cutAtPrefix = ({ request: _request, ...answer }: Entry) =>
    prefix !== undefined && answer.text?.startsWith(prefix) ? { ...answer, text: `${prefix}…` } : answer

  const found = differences(cutAtPrefix(recorded), cutAtPrefix(entry))
  const unexplained = (entry.status ?? 0) >= 400 && !hint ? ['the refusal has no X-Mock-Hint'] : []
  if (!differs) return [...found, ...unexplained]
  if (found.length === 0) return [`the emulator answers as Nomad does, but should differ: ${differs.because}`]
  return [...departures(differs, recorded, entry), ...unexplained]
}

/** Holds the emulator to a deliberate difference. Unless the status changes, what it leaves out must match Nomad. */
function departures({ because: _because, ...stated }: Difference, recorded: Entry, entry: Entry): string[] {
  const expected: Record<string, unknown> = stated.status ? stated : { ...recorded, ...stated, request: entry.request }
  return Object.entries(expected).flatMap(([part, wanted]) => {
    const actual = entry[part as keyof Entry]
    if (wanted instanceof RegExp) return wanted.test(String(actual)) ? [] : [`${part}: ${show(actual)} lacks ${wanted}`]
    if (typeof wanted === 'function') return wanted(actual) ? [] : [`${part}: ${show(actual)} fails ${wanted}`]
    return differences(wanted, actual, part)
  })
}
