// Periodic and parameterized jobs run nothing themselves. Each launch or dispatch makes a child job from them.
import { nextMatch } from '../../lang/cron/next.ts'
import { parseCron, type Cron } from '../../lang/cron/parse.ts'
import { loadTimeZone } from '../../lang/time-zone.ts'
import * as refusals from '../refusals/children.ts'
import type { Job } from './job.ts'

export interface Dispatch {
  meta: Record<string, string>
  payload: Buffer
  /** Goes into the child's ID. */
  prefix: string
  /** 0 for the parent's. */
  priority: number
  idempotencyToken: string
}

const LARGEST_PAYLOAD = 16 * 1024

/** By the `periodic` block. Parsing at each launch was a twentieth of its cost. */
const PARSED = new WeakMap<object, Cron[]>()

/** A dispatched job keeps its parent's block, but is not parameterized itself. */
export function isParameterized({ ParameterizedJob, Dispatched }: Job): boolean {
  return ParameterizedJob !== null && !Dispatched
}

/** Whether the job only stands for its children, and is never placed. */
export function isTemplate(job: Job): boolean {
  return job.Periodic !== null || isParameterized(job)
}

/** A job that is both periodic and parameterized is not launched: its dispatched children are. */
export function isLaunchable(job: Job): boolean {
  return Boolean(job.Periodic?.Enabled) && !job.Stop && !isParameterized(job)
}

export function cronsOf({ Periodic }: Job): string[] {
  return Periodic ? [...(Periodic.Spec ? [Periodic.Spec] : []), ...Periodic.Specs] : []
}

/** The first time after `after` that one of the job's cron expressions names. The job must be valid. */
export function nextLaunchTime(job: Job, after: number): number | undefined {
  if (!job.Periodic?.Enabled) return undefined
  const zone = loadTimeZone(job.Periodic.TimeZone)
  const crons = PARSED.get(job.Periodic) ?? cronsOf(job).map(parseCron)
  PARSED.set(job.Periodic, crons)
  const times = crons.flatMap((cron) => nextMatch(cron, zone, after) ?? [])
  return times.length > 0 ? Math.min(...times) : undefined
}

export function periodicPrefix({ ID }: Job): string {
  return `${ID}/periodic-`
}

export function periodicChild(parent: Job, time: number): Job {
  return { ...childOf(parent, periodicPrefix(parent) + Math.floor(time / 1000)), Periodic: null }
}

export function dispatchedChild(parent: Job, dispatch: Dispatch, time: number, uuid: string): Job {
  const { meta, payload, prefix, priority, idempotencyToken } = dispatch
  const id = `${parent.ID}/dispatch-${prefix && `${prefix}-`}${Math.floor(time / 1000)}-${uuid.slice(0, 8)}`
  return {
    ...childOf(parent, id),
    Dispatched: true,
    DispatchIdempotencyToken: idempotencyToken,
    Meta: Object.keys(meta).length > 0 ? { ...parent.Meta, ...meta } : parent.Meta,
    Payload: payload.toString('base64') || null,
    Priority: priority || parent.Priority,
  }
}

function childOf(parent: Job, id: string): Job {
  return { ...parent, ID: id, Name: id, ParentID: parent.ID }
}

export function requireDispatchable(job: Job, { meta, payload, priority }: Dispatch): void {
  if (!job.ParameterizedJob || job.Dispatched) throw refusals.notParameterized(job.ID)
  if (job.Stop) throw refusals.dispatchOfStoppedJob(job.ID)

  const { Payload, MetaRequired, MetaOptional } = job.ParameterizedJob
  if (Payload === 'required' && payload.length === 0) throw refusals.payloadRequired()
  if (Payload === 'forbidden' && payload.length > 0) throw refusals.payloadForbidden()
  if (payload.length > LARGEST_PAYLOAD) throw refusals.payloadTooLarge(payload.length, LARGEST_PAYLOAD)

  const permitted = new Set([...(MetaRequired ?? []), ...(MetaOptional ?? [])])
  const unpermitted = Object.keys(meta).filter((key) => !permitted.has(key))
  if (unpermitted.length > 0) throw refusals.metaNotPermitted(unpermitted, [...permitted])
  const missing = [...new Set(MetaRequired)].filter((key) => !Object.hasOwn(meta, key))
  if (missing.length > 0) throw refusals.metaMissing(missing)
  if (priority < 0 || priority > 100) throw refusals.badDispatchPriority()
}
