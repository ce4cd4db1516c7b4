// The dashboard's rows of jobs and nodes, which both tally their allocations.
import type { ClientStatus } from '../../domain/allocations/allocation.ts'
import { volumeIdsOf } from '../../domain/claims/claim.ts'
import { hostVolumesOf } from '../../domain/host-volumes/requests.ts'
import { isParameterized, isTemplate } from '../../domain/jobs/children.ts'
import type { Job } from '../../domain/jobs/job.ts'
import { csiVolumes } from '../../domain/jobs/plugins.ts'
import type { VolumeName } from '../../domain/volumes/volume.ts'
import { jobKey } from '../../domain/work.ts'
import { addTo } from '../../lang/collections.ts'
import { formatTime } from '../../lang/time.ts'
import type { Tally } from '../../store/overview.ts'
import type { Store } from '../../store/store.ts'
import { selectByKey, type Selection } from './selection.ts'
import type { Listed } from './shape.ts'

/** Nomad goes on saying `pending` or `running` until the tasks of a stopped allocation have ended. */
export function shownStatus(status: ClientStatus, isWanted: boolean): ClientStatus | 'stopping' {
  return !isWanted && (status === 'pending' || status === 'running') ? 'stopping' : status
}

export function jobsOf(store: Store, selection: Selection): Listed<'jobs'> {
  const { volume } = selection
  const keys = volume ? jobIdsUsing(store, volume).map((id) => [volume.namespace, id] as const) : store.overview.jobs()
  return selectByKey(keys, selection, ([namespace, id]) => {
    const job = store.jobs.get(namespace, id)
    if (!job) return undefined
    const launch = store.work.get('launch', jobKey({ namespace, jobId: id }))?.dueAt ?? undefined
    return {
      id,
      namespace,
      kind: isParameterized(job) ? 'parameterized' : job.Periodic ? 'periodic' : job.Type,
      status: job.Stop ? 'stopped' : job.Status,
      counts: countsOf(store, job),
      volumes: askedFor(job, csiVolumes),
      hostVolumes: askedFor(job, hostVolumesOf),
      nextLaunch: launch === undefined ? null : formatTime(launch),
    }
  })
}

/** The jobs that ask for the volume, and those that an earlier version's allocation still holds it for. */
export function jobIdsUsing(store: Store, volume: VolumeName): string[] {
  const asking = store.overview.jobsThatMayUse(volume).filter((id) => {
    const job = store.jobs.get(volume.namespace, id)
    return job && askedFor(job, csiVolumes).includes(volume.id)
  })
  return [...new Set([...store.overview.jobsHolding(volume), ...asking])]
}

function askedFor({ TaskGroups }: Job, requestsOf: typeof csiVolumes): string[] {
  return [...new Set(TaskGroups.flatMap((group) => volumeIdsOf(requestsOf(group), group)))]
}

function countsOf(store: Store, job: Job): Record<string, number> {
  const { groups = [], children = {} } = store.summaries.get(job.Namespace, job.ID) ?? {}
  if (isTemplate(job)) return summed(Object.entries(children))
  // The summary remembers ended allocations after they are collected, but cannot tell which of the others are stopping.
  const fromSummary = groups.flatMap(({ queued, complete, failed, lost }) =>
    Object.entries({ queued, complete, failed, lost }),
  )
  return summed([...store.overview.unendedOfJob(job.Namespace, job.ID).map(entryOf), ...fromSummary])
}

function entryOf({ status, isWanted, count }: Tally): [string, number] {
  return [shownStatus(status, Boolean(isWanted)), count]
}

function summed(entries: [string, number][]): Record<string, number> {
  const counts = new Map<string, number>()
  for (const [status, count] of entries) if (count > 0) addTo(counts, status, count)
  return Object.fromEntries(counts)
}

export function nodesOf(store: Store, selection: Selection): Listed<'nodes'> {
  const nodes = selection.volume ? [] : store.nodes.all()
  return selectByKey(nodes, selection, ({ id, name, datacenter, status, eligible, drain }) => ({
    name,
    datacenter,
    status,
    scheduling: drain ? 'draining' : eligible ? 'eligible' : 'ineligible',
    drainDeadline: drain?.forceAt ? formatTime(drain.forceAt) : null,
    counts: summed(store.overview.unendedOnNode(id).map(entryOf)),
  }))
}
