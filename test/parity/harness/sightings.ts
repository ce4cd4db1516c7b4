// Finds the indexes in a reply, and pairs each of Nomad's with the one that the other server has in that place.
import type { Entry } from './entry.ts'
import { numbersIn } from './indexes.ts'

export interface Sighting {
  /** Such as `body.0.ModifyIndex`. */
  path: string
  field: string
  /** The objects around it in Nomad's reply, innermost first. */
  holders: any[]
  expected: number
  actual: number
}

export const HEADER = 'x-nomad-index'

export function sightingsOf(recorded: Entry, entry: Entry): Sighting[] {
  const parts = ['text', 'body', 'headers'] as const
  return parts.flatMap((part) => [...within(recorded[part], entry[part], [part], [])])
}

function* within(expected: any, actual: any, path: string[], holders: any[]): Generator<Sighting> {
  if (typeof expected === 'string' && typeof actual === 'string') {
    const others = numbersIn(actual)
    for (const [at, index] of numbersIn(expected).slice(0, others.length).entries()) {
      yield { path: path.join('.'), field: path[path.length - 1], holders, expected: index, actual: others[at] }
    }
  } else if (expected && actual && typeof expected === 'object') {
    const inner = Array.isArray(expected) ? holders : [expected, ...holders]
    for (const key of Object.keys(expected)) yield* within(expected[key], actual[key], [...path, key], inner)
  }
}

/** A volume, its plugin and the job that claims it often have one name. Each has a field that the others lack. */
const KINDS = ['PluginID', 'Provider', 'JobModifyIndex', 'Summary', 'Policies', 'Quota']

/** What tells a record from all others, if it can be met again. The job in an allocation is only an old copy. */
export function nameOf([record, parent]: any[]): string | undefined {
  const id = record?.ID ?? record?.AccessorID ?? record?.Name ?? record?.JobID
  if (!id || parent?.Job === record) return undefined
  const version = 'TaskGroups' in record ? record.Version : undefined
  return [KINDS.find((field) => field in record), record.Namespace, id, version].join(' ')
}

/** Whether one of two records lies in the other, or names it, as an allocation names its evaluation. */
export function areRelated(a: Sighting, b: Sighting): boolean {
  const leadsTo = ({ holders }: Sighting, other: any) =>
    holders.includes(other) || Object.entries(holders[0] ?? {}).some(([key, id]) => key !== 'ID' && id === other?.ID)
  return leadsTo(a, b.holders[0]) || leadsTo(b, a.holders[0])
}
