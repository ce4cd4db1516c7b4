// The lists of the dashboard. Each is cut short, so that a world of any size stays quick to show.
import type { VolumeName } from '../../domain/volumes/volume.ts'
import type { Store } from '../../store/store.ts'
import { readClock } from '../clock-change.ts'
import { effectInWords } from '../faults.ts'
import { problemsOf } from '../problems/problems.ts'
import type { Problem } from '../problems/shape.ts'
import type { World } from '../world.ts'
import { diskOf } from './disk.ts'
import { isSameVolume, select, type Selection } from './selection.ts'
import type { Overview } from './shape.ts'
import { claimsOf, hostVolumesOf, pluginsOf, snapshotsOf, volumesOf } from './volumes.ts'
import { jobIdsUsing, jobsOf, nodesOf } from './workloads.ts'

export interface OverviewRequest extends Selection {
  /** Narrows the volumes to those whose ID starts with it. */
  prefix: string
  withJournal: boolean
}

const JOURNAL_ENTRIES = 100

export async function overviewOf(world: World, regions: string[], request: OverviewRequest): Promise<Overview> {
  const { cluster, driver, quirks, faults, stubs, journal } = world
  const { store } = cluster
  const { volume, prefix, withJournal } = request
  const disk = volume ? await diskOf(store, driver, volume) : null
  const snapshots = await snapshotsOf(store, driver, request, disk)
  const allProblems = await problemsOf(world, 'quick')
  const problems = select(volume ? problemsAbout(store, volume, allProblems) : allProblems, request)
  const allHazards = store.hazards.all().reverse()
  const hazards = select(
    allHazards.filter((hazard) => !volume || isSameVolume(volume, hazard.namespace, hazard.volume)),
    request,
  )
  const jobs = jobsOf(store, request)
  const nodes = nodesOf(store, request)
  const plugins = pluginsOf(store, request)
  const volumes = volumesOf(store, request, prefix)
  const hostVolumes = hostVolumesOf(store, request)
  const claims = claimsOf(store, request)
  return {
    regions,
    clock: readClock(world),
    lockstep: world.lockstep !== undefined,
    quirks: [...quirks],
    totals: {
      problems: problems.total,
      hazards: hazards.total,
      jobs: jobs.total,
      nodes: nodes.total,
      plugins: plugins.total,
      volumes: volumes.total,
      hostVolumes: hostVolumes.total,
      claims: claims.total,
      snapshots: snapshots.total,
    },
    problems: problems.rows,
    hazards: hazards.rows,
    jobs: jobs.rows,
    nodes: nodes.rows,
    plugins: plugins.rows,
    volumeCount: store.volumes.size(),
    volumes: volumes.rows,
    disk,
    hostVolumes: hostVolumes.rows,
    claims: claims.rows,
    snapshots: snapshots.rows,
    // A canned body may hold a variable's items.
    faults: faults.list().map((fault) => ({ ...fault, body: undefined, effect: effectInWords(fault) })),
    exits: store.exitRules.all().map(({ outputId, applied = 0, ...rule }) => ({ ...rule, applied })),
    stubs: stubs.list().map((stub) => ({ ...stub, body: undefined })),
    journal: withJournal ? journal.list({}, JOURNAL_ENTRIES) : [],
  }
}

/** The volume's own problems, and those that its jobs have or wait behind. */
function problemsAbout(store: Store, volume: VolumeName, problems: Problem[]): Problem[] {
  const jobIds = new Set<string | undefined>(jobIdsUsing(store, volume))
  return problems.filter(
    (problem) =>
      isSameVolume(volume, problem.namespace, problem.volume) ||
      [problem, ...(problem.heldUp ?? [])].some(
        ({ namespace, job }) => namespace === volume.namespace && jobIds.has(job),
      ),
  )
}
