// Files with the same job ID or volume ID cannot be in one cluster: they are environments, versions or examples.
// So the files are split into as few clusters as will do, and each job gets the volumes and plugins nearest to it.
import { volumeIdOf } from '../domain/claims/claim.ts'
import { hostVolumesOf } from '../domain/host-volumes/requests.ts'
import type { Job, TaskGroup, VolumeRequest } from '../domain/jobs/job.ts'
import { csiVolumes, pluginIdsOf } from '../domain/jobs/plugins.ts'
import { HOME_REGION } from '../domain/region.ts'
import { volumeKey } from '../domain/volumes/volume.ts'
import { groupBy, memoised } from '../lang/collections.ts'
import { LIMITS } from '../lang/limits.ts'
import type { DeclaredJob, DeclaredVolume, Repository } from './files/repository.ts'
import type { Verdict } from './verdict.ts'

export interface ClusterFiles {
  /** The first cluster gets what belongs to none. */
  isFirst: boolean
  jobs: DeclaredJob[]
  /** By `keyOfVolume`. */
  volumes: Map<string, DeclaredVolume>
  /** Several may have one name, each for another node. */
  hostVolumes: DeclaredVolume[]
}

type Declared = DeclaredJob | DeclaredVolume
/** What a cluster has under each key: a job, a volume, or the name of its region. */
type Members = Map<string, Declared | string>

const keyOfVolume = ({ entry: { namespace, id = '' } }: DeclaredVolume): string => volumeKey({ namespace, id })
export const keyOfHostVolume = ({ entry: { namespace, name = '' } }: DeclaredVolume): string =>
  volumeKey({ namespace, id: name })
const keyOfJob = ({ job }: DeclaredJob): string => `job ${job.Namespace} ${job.ID}`

export function idsAskedFor(request: VolumeRequest, { Count }: TaskGroup): string[] {
  const length = Math.min(Count, request.PerAlloc ? LIMITS.allocationsPerJob : 1)
  return Array.from({ length }, (_, index) => volumeIdOf(request, index))
}

/** The keys of the volumes that `requestsOf` finds in the job's groups. */
export function keysAskedFor(job: Job, requestsOf: (group: TaskGroup) => VolumeRequest[]): string[] {
  const ids = job.TaskGroups.flatMap((group) => requestsOf(group).flatMap((request) => idsAskedFor(request, group)))
  return ids.map((id) => volumeKey({ namespace: job.Namespace, id }))
}

export function volumesOfJob(job: Job, { volumes }: ClusterFiles): DeclaredVolume[] {
  return keysAskedFor(job, csiVolumes).flatMap((key) => volumes.get(key) ?? [])
}

export function splitIntoClusters({ jobs, volumes: all }: Repository, verdict: Verdict): ClusterFiles[] {
  const isHost = ({ entry }: DeclaredVolume): boolean => entry.type === 'host'
  const csi = all.filter((volume) => !isHost(volume))
  const specified = new Set(csi.filter(({ entry }) => !entry.isCopy).map(keyOfVolume))
  const volumes = csi.filter((volume) => !volume.entry.isCopy || !specified.has(keyOfVolume(volume)))
  const specs = groupBy(volumes, keyOfVolume)
  const hostSpecs = groupBy(all.filter(isHost), keyOfHostVolume)
  const pluginJobs = groupBy(
    jobs.flatMap((declared) => [...new Set(pluginIdsOf(declared.job))].map((id) => ({ id, declared }))),
    ({ id }) => id,
  )
  const jobsOfPlugin = memoised((id: string) => [
    ...groupBy(pluginJobs.get(id)?.map(({ declared }) => declared) ?? [], keyOfJob).values(),
  ])

  function addWithDependencies(declared: Declared, members: Members, user: Declared): Members {
    const key = 'job' in declared ? keyOfJob(declared) : keyOfVolume(declared)
    if (members.has(key)) return members
    members.set(key, declared)
    const choices =
      'job' in declared
        ? keysAskedFor(declared.job, csiVolumes).map((each) => specs.get(each))
        : jobsOfPlugin(declared.entry.plugin ?? '')
    for (const alternatives of choices)
      if (alternatives) addWithDependencies(nearestTo(user, alternatives), members, user)
    return members
  }

  const clusters: Members[] = []
  const assigned = new Set<Declared | string>()
  const users = jobs.filter(({ job }) => pluginIdsOf(job).length === 0)
  for (const declared of [...users, ...volumes, ...jobs]) {
    if (assigned.has(declared)) continue
    const members = addWithDependencies(declared, new Map(), declared)
    if ('job' in declared && declared.region && declared.region !== HOME_REGION) members.set('region', declared.region)
    const wanted = [...members]
    let cluster = clusters.find((has) => wanted.every(([key, value]) => (has.get(key) ?? value) === value))
    if (!cluster) clusters.push((cluster = new Map<string, Declared | string>()))
    for (const [key, value] of wanted) cluster.set(key, value)
    for (const value of members.values()) assigned.add(value)
  }

  for (const alternatives of [...groupBy(jobs, keyOfJob).values(), ...specs.values()]) {
    const [first] = alternatives
    const name = 'job' in first ? `job "${first.job.ID}"` : `volume "${first.entry.id}"`
    const files = new Set<string>(alternatives.map(({ source }) => source.file))
    if (files.size > 1)
      for (const file of files) verdict.assume(`Each cluster has only one of these as the ${name}`, file)
  }
  for (const { region } of jobs) if (region && region !== HOME_REGION) verdict.assume('The regions exist', region)

  return (clusters.length > 0 ? clusters : [new Map<string, Declared>()]).map((cluster, position) => {
    const declared = [...cluster.values()].filter((member) => typeof member !== 'string')
    const own = declared.filter((member) => 'job' in member)
    const used = position === 0 ? hostSpecs.keys() : new Set(own.flatMap(({ job }) => keysAskedFor(job, hostVolumesOf)))
    return {
      isFirst: position === 0,
      jobs: own,
      volumes: new Map(declared.filter((member) => 'entry' in member).map((volume) => [keyOfVolume(volume), volume])),
      hostVolumes: [...used].flatMap((key) => hostSpecs.get(key) ?? []),
    }
  })
}

/** By the folders that their paths start with, and then by the words that they share, such as `prod`. */
function nearestTo(user: Declared, alternatives: [Declared, ...Declared[]]): Declared {
  if (alternatives.length === 1) return alternatives[0]
  const folders = user.source.file.split(/[/\\]/).slice(0, -1)
  const wordsOf = (text: string): string[] => text.toLowerCase().split(/[^a-z\d]+/)
  const words = new Set(wordsOf(`${user.source.file} ${('job' in user && user.variant) || ''}`))
  const closeness = ({ source: { file } }: Declared): number => {
    const parts = file.split(/[/\\]/)
    const shared = folders.findIndex((folder, at) => folder !== parts[at])
    return (
      100 * (shared < 0 ? folders.length : shared) +
      wordsOf(file).filter((word) => words.has(word)).length -
      parts.length / 100
    )
  }
  const scores = alternatives.map(closeness)
  return alternatives[scores.indexOf(scores.reduce((a, b) => Math.max(a, b)))] ?? alternatives[0]
}
