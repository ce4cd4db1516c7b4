// The lists of the dashboard. Each is cut short, so that a world of any size stays quick to show.
import { jobOf } from '../../cluster/jobs/versions.ts'
import { allocationName } from '../../domain/allocations/allocation.ts'
import { isDirectClaim } from '../../domain/claims/direct.ts'
import { isParameterized, isTemplate } from '../../domain/jobs/children.ts'
import type { Job } from '../../domain/jobs/job.ts'
import { jobKey } from '../../domain/work.ts'
import type { Driver } from '../../driver/driver.ts'
import { addTo } from '../../lang/collections.ts'
import { formatTime, nearestTime } from '../../lang/time.ts'
import type { Store } from '../../store/store.ts'
import { readClock } from '../clock-change.ts'
import { effectInWords } from '../faults.ts'
import { problemsOf } from '../problems/problems.ts'
import type { World } from '../world.ts'
import { select, type Selected, type Selection } from './selection.ts'
import type { Overview } from './shape.ts'

export interface OverviewRequest extends Selection {
  /** Narrows the volumes to those whose ID starts with it. */
  prefix: string
  withJournal: boolean
}

type Listed<Name extends keyof Overview['totals']> = Selected<Overview[Name][number]>

const JOURNAL_ENTRIES = 100

export async function overviewOf(world: World, regions: string[], request: OverviewRequest): Promise<Overview> {
  const { cluster, driver, quirks, faults, stubs, journal } = world
  const { store } = cluster
  const snapshots = await snapshotsOf(store, driver, request)
  const problems = select(await problemsOf(world), request, (problem) => Object.values(problem))
  const [jobs, volumes, claims] = [jobsOf(store, request), volumesOf(store, request), claimsOf(store, request)]
  const hostVolumes = hostVolumesOf(store, request)
  return {
    regions,
    clock: readClock(world),
    quirks: [...quirks],
    totals: {
      problems: problems.total,
      jobs: jobs.total,
      volumes: volumes.total,
      hostVolumes: hostVolumes.total,
      claims: claims.total,
      snapshots: snapshots.total,
    },
    problems: problems.rows,
    jobs: jobs.rows,
    plugins: pluginsOf(store),
    volumeCount: store.volumes.size(),
    volumes: volumes.rows,
    hostVolumes: hostVolumes.rows,
    claims: claims.rows,
    snapshots: snapshots.rows,
    faults: faults.list().map((fault) => ({ ...fault, effect: effectInWords(fault) })),
    exits: store.exitRules.all().map(({ outputId, ...rule }) => rule),
    stubs: stubs.list(),
    journal: request.withJournal ? journal.list({}, JOURNAL_ENTRIES) : [],
  }
}

function pluginsOf(store: Store): Overview['plugins'] {
  return store.plugins.list().map((plugin) => {
    const { id, provider, controllersHealthy, controllersExpected, nodesHealthy, nodesExpected } = plugin
    return { id, provider, controllersHealthy, controllersExpected, nodesHealthy, nodesExpected }
  })
}

function jobsOf(store: Store, { search, limit }: Selection): Listed<'jobs'> {
  const { total, keys } = store.overview.jobs(search, limit)
  const rows = keys
    .flatMap((key) => store.jobs.get(...key) ?? [])
    .map((job) => {
      const launch = store.work.get('launch', jobKey({ namespace: job.Namespace, jobId: job.ID }))?.dueAt ?? undefined
      const volumes = job.TaskGroups.flatMap(({ Volumes }) => Object.values(Volumes ?? {}))
      return {
        id: job.ID,
        namespace: job.Namespace,
        kind: isParameterized(job) ? 'parameterized' : job.Periodic ? 'periodic' : job.Type,
        status: job.Stop ? 'stopped' : job.Status,
        counts: countsOf(store, job),
        volumes: [...new Set(volumes.map(({ Source }) => Source))],
        nextLaunch: launch === undefined ? null : formatTime(launch),
      }
    })
  return { total, rows }
}

function countsOf(store: Store, job: Job): Record<string, number> {
  const { groups = [], children = {} } = store.summaries.get(job.Namespace, job.ID) ?? {}
  const sources = isTemplate(job) ? [children] : groups.map(({ group, ...counts }) => counts)
  const counts = new Map<string, number>()
  for (const [status, count] of sources.flatMap((source) => Object.entries(source))) {
    if (count > 0) addTo(counts, status, count)
  }
  return Object.fromEntries(counts)
}

function volumesOf(store: Store, { search, prefix, limit }: OverviewRequest): Listed<'volumes'> {
  const { total, keys } = store.overview.volumes(search, prefix, limit)
  const rows = keys
    .flatMap((key) => store.volumes.get(...key) ?? [])
    .map(({ id, name, namespace, pluginId, capacity, accessMode, secrets }) => ({
      id,
      name,
      namespace,
      plugin: pluginId,
      bytes: Number(capacity),
      accessMode,
      secretKeys: secrets.keys(),
    }))
  return { total, rows }
}

function hostVolumesOf(store: Store, { search, limit }: Selection): Listed<'hostVolumes'> {
  const { total, keys } = store.overview.hostVolumes(search, limit)
  const rows = keys.map(([nodeId, name]) => {
    const dynamic = store.hostVolumes.named(nodeId, name)
    return {
      id: dynamic?.id ?? null,
      name,
      namespace: dynamic?.namespace ?? null,
      node: store.nodes.get(nodeId)?.name ?? nodeId,
      path: dynamic?.hostPath ?? store.nodeVolumes.get(nodeId, name)?.path ?? '',
      plugin: dynamic?.pluginId ?? '',
      bytes: Number(dynamic?.capacity ?? 0),
      state: dynamic?.state ?? ('static' as const),
      jobs: store.hostVolumeUses.jobsUsing(nodeId, name),
    }
  })
  return { total, rows }
}

function claimsOf(store: Store, { search, limit }: Selection): Listed<'claims'> {
  const { total, keys } = store.overview.claims(search, limit)
  const rows = keys
    .flatMap((key) => store.claims.get(...key) ?? [])
    .map(({ allocationId, nodeName, namespace, volumeId, mode, state }) => ({
      allocation: allocationId,
      ...holderOf(store, allocationId),
      node: nodeName,
      namespace,
      volume: volumeId,
      mode,
      state,
      isStuck: state === 'stuck',
    }))
  return { total, rows }
}

function holderOf(store: Store, allocationId: string): { name: string; job: string | null } {
  const allocation = store.allocations.get(allocationId)
  if (!allocation) return { name: 'purged', job: null }
  if (isDirectClaim(jobOf(store, allocation))) return { name: 'direct claim', job: null }
  return { name: allocationName(allocation), job: allocation.jobId }
}

async function snapshotsOf(store: Store, driver: Driver, selection: Selection): Promise<Listed<'snapshots'>> {
  const ofPlugins = store.plugins.list().map(async ({ id: plugin }) => {
    // A real driver that is down is listed among the problems.
    const snapshots = await driver.snapshots(plugin, -1).catch(() => [])
    return snapshots.map((snapshot) => ({ ...snapshot, plugin }))
  })
  const all = (await Promise.all(ofPlugins)).flat().sort((a, b) => Number(b.createdSeconds) - Number(a.createdSeconds))
  const { total, rows } = select(all, selection, ({ id, volumeId, plugin }) => [id, volumeId, plugin])
  return {
    total,
    rows: rows.map(({ id, volumeId, plugin, bytes, createdSeconds }) => ({
      id,
      volume: volumeId,
      plugin,
      bytes: Number(bytes),
      created: formatTime(nearestTime(Number(createdSeconds) * 1000)),
    })),
  }
}
