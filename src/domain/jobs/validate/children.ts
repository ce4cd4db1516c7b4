// The blocks that make a job stand for its children: `periodic` and `parameterized`.
import { parseCron } from '../../../lang/cron/parse.ts'
import { goQuote } from '../../../lang/go-text.ts'
import { InputError } from '../../../lang/input-error.ts'
import { LIMITS } from '../../../lang/limits.ts'
import { loadTimeZone } from '../../../lang/time-zone.ts'
import { cronsOf } from '../children.ts'
import type { Job } from '../job.ts'
import { advised, type Problems } from './problem.ts'

const PAYLOAD_RULES = ['optional', 'required', 'forbidden']
const CRON_ADVICE =
  'A cron expression is "minute hour day month weekday", such as "0 3 * * *". A sixth field is the year; with seven, the second comes first.'
const ZONE_ADVICE = 'Name the time zone as the tz database spells it, such as "Europe/Berlin".'

export function* periodicProblems(job: Job): Problems {
  if (!job.Periodic?.Enabled) return
  const { Spec, Specs, SpecType, TimeZone } = job.Periodic
  if (Spec && Specs.length > 0) yield 'Only cron or crons may be used'
  if (!Spec && Specs.length === 0) yield advised('Must specify a spec', 'Give the `periodic` block its `crons`.')
  yield* unreadable('time zone', TimeZone, loadTimeZone, ZONE_ADVICE)
  if (SpecType !== 'cron') yield `Unknown periodic specification type ${goQuote(SpecType)}`
  else if (Specs.length > LIMITS.controls) yield `job has ${Specs.length} crons, and the limit is ${LIMITS.controls}`
  else for (const text of cronsOf(job)) yield* unreadable('cron spec', text, parseCron, CRON_ADVICE)
}

export function* parameterizedProblems({ ParameterizedJob }: Job): Problems {
  if (!ParameterizedJob) return
  const { Payload, MetaRequired, MetaOptional } = ParameterizedJob
  if (!PAYLOAD_RULES.includes(Payload)) yield `Unknown payload requirement: ${goQuote(Payload)}`
  const optional = new Set(MetaOptional)
  const both = [...new Set(MetaRequired)].filter((key) => optional.has(key))
  if (both.length > 0) {
    yield `Required and optional meta keys should be disjoint. Following keys exist in both: [${both.join(' ')}]`
  }
}

function* unreadable(what: string, text: string, read: (text: string) => unknown, advice: string): Problems {
  try {
    read(text)
  } catch (error) {
    if (!(error instanceof InputError)) throw error
    yield advised(`Invalid ${what} ${goQuote(text)}: ${error.message}`, advice)
  }
}
