// Why a job that has been submitted does not run, told in terms of files and not of a cluster that is gone by then.
import type { Cluster } from '../../cluster/cluster.ts'
import { isLongRunning, type Job, type TaskGroup } from '../../domain/jobs/job.ts'
import { pluginTasks } from '../../domain/jobs/plugins.ts'
import { setupFailed } from '../../domain/refusals/claims.ts'
import { volumeKey } from '../../domain/volumes/volume.ts'
import { nearest } from '../../lang/suggest.ts'
import { failedAllocations, waitingAllocations } from '../../world/problems/allocations.ts'
import { blockedJobs } from '../../world/problems/jobs.ts'
import type { Problem } from '../../world/problems/shape.ts'
import { idsAskedFor } from '../clusters.ts'
import { sentence, UNLESS_ALTERNATIVES, withoutCommands } from '../files/mistakes.ts'
import type { DeclaredJob } from '../files/repository.ts'
import { placeInJob, placeOfKey, placeOfRequest, stepsTo, type Place } from '../files/source.ts'
import { COMMON_DRIVERS } from '../nodes/infer.ts'
import { intendedName } from '../typos.ts'
import type { NewProblem } from '../verdict.ts'
import type { DryRun } from './context.ts'

/** Most jobs have none, and then no plan is made. */
export function problemsOfJob(cluster: Cluster, { Namespace, ID }: Job): Problem[] {
  const { allocations, evaluations, jobs } = cluster.store
  const all = allocations.wantedOf(Namespace, ID)
  const isPlaced = all.length > 0 && !evaluations.blockedOf(Namespace, ID)
  const isWhole = jobs
    .get(Namespace, ID)
    ?.TaskGroups.every(({ Name, Count }) => Count === 0 || all.some(({ group }) => group === Name))
  if (isPlaced && isWhole && all.every(({ clientStatus }) => clientStatus === 'running')) return []
  return [...blockedJobs(cluster), ...waitingAllocations(cluster), ...failedAllocations(cluster)]
    .map(({ problem }) => problem)
    .filter(({ job: id, namespace }) => id === ID && namespace === Namespace)
}

/** Nothing for what passes by itself, or may not happen on the real nodes. */
export function inTermsOfFiles(run: DryRun, declared: DeclaredJob, seen: Problem): NewProblem | undefined {
  const { job, source } = declared
  const { kind, volume = '', plugin, field } = seen
  const group = job.TaskGroups.find(({ Name }) => Name === seen.group)
  const request = group && Object.values(group.Volumes ?? {}).find((each) => idsAskedFor(each, group).includes(volume))
  const reason = sentence(seen.reason.replace(setupFailed('csi_hook'), ''))
  const remedy = withoutCommands(run.world.cluster.store.allocations.get(seen.id)?.hint ?? seen.remedy)
  const place =
    request && field !== 'canary'
      ? placeOfRequest(source, group.Name, request)
      : placeOfField(declared, seen, `${reason} ${remedy}`)
  const node = run.areNodesGiven ? seen.node : undefined
  const problem = { ...seen, ...place, id: undefined, name: job.ID, job: job.ID, node, reason, remedy }

  if (field === 'canary')
    return {
      ...problem,
      reason: `The first version runs, but no update can: its canary waits for "${volume}" for ever.`,
    }
  if (field === 'driver') {
    const driver = group?.Tasks.find(({ Name }) => Name === seen.task)?.Driver ?? ''
    const guess = nearest(driver, COMMON_DRIVERS)
    if (guess && guess !== driver)
      return { ...problem, reason: `No node has a driver "${driver}".`, remedy: `Did you mean "${guess}"?` }
  }
  if (plugin && !request && /does not run on/.test(remedy)) return missingNodePlugin(run, plugin, problem)
  if (request?.Type !== 'csi' || !group) return problem
  if (kind === 'failed allocation') return failedMount(run, job, volume, problem)
  return plugin ? problem : takenVolume(run, job, group, volume, problem)
}

function placeOfField({ source }: DeclaredJob, { field, group, task }: Problem, words: string): Place {
  if (field === 'datacenters' || field === 'node_pool') return placeInJob(source, [], field)
  // A constraint or an update block may stand in the job, the group or a task.
  if (field === 'constraint' || field === 'canary')
    return placeInJob(source, [], `${field} ${group} ${field === 'canary' ? '' : words}`)
  return placeInJob(source, stepsTo({ group, task }), field === 'driver' || field === 'count' ? field : words)
}

/** The mistake is that of a node job with nearly the plugin's ID, or else of the job that runs its controller. */
function missingNodePlugin({ files }: DryRun, plugin: string, problem: NewProblem): NewProblem {
  const tasks = files.jobs.flatMap(({ job, source }) =>
    job.TaskGroups.flatMap(pluginTasks).map((task) => ({ ...task, source })),
  )
  const hasController = (id: string): boolean => tasks.some((task) => task.id === id && task.type !== 'node')
  const mistyped = tasks.find(({ id }) => !hasController(id) && intendedName(id, [plugin]))
  const owner = tasks.find(({ id }) => id === plugin)
  const id = `plugin ${plugin} ${problem.remedy}`
  if (!mistyped) return { ...problem, ...(owner && placeInJob(owner.source, [], 'csi_plugin type')), id }
  const remedy = `This job runs the node plugin "${mistyped.id}". Did you mean "${plugin}"?`
  return { ...problem, ...placeInJob(mistyped.source, [], `csi_plugin id ${mistyped.id}`), id, remedy }
}

/** A context or a secret that the driver lacks is the mistake of the spec. A cluster's list of volumes has neither. */
function failedMount({ files }: DryRun, job: Job, volume: string, problem: NewProblem): NewProblem | undefined {
  const spec = files.volumes.get(volumeKey({ namespace: job.Namespace, id: volume }))
  const key = /context|secret/.exec(problem.remedy)?.[0]
  if (key && spec?.entry.isCopy) return undefined
  const inSpec = key &&
    spec && {
      ...placeOfKey(spec.source, key, 'secrets', 'external_id'),
      remedy: `${problem.remedy} Add it to the spec.`,
    }
  const placed = { ...problem, ...inSpec }
  return { ...placed, id: `mount ${placed.file} ${volume}`, reason: `"${volume}" cannot be mounted. ${problem.reason}` }
}

function takenVolume(
  run: DryRun,
  job: Job,
  group: TaskGroup,
  volume: string,
  problem: NewProblem,
): NewProblem | undefined {
  const { store } = run.world.cluster
  const holders = store.claims
    .ofVolume(job.Namespace, volume)
    .flatMap(({ allocationId }) => store.allocations.get(allocationId) ?? [])
  if (holders.length === 0) return problem
  const holder = holders.find(({ jobId }) => jobId !== job.ID)
  if (!holder) {
    // The groups of a batch job take turns, and a system job may have only one node.
    const takesTurns = !isLongRunning(job) || (!run.areNodesGiven && holders.every((each) => each.group === group.Name))
    return takesTurns ? undefined : { ...problem, reason: `It waits for "${volume}" for ever.` }
  }
  const file = run.files.jobs.find((each) => each.job.ID === holder.jobId && each.job.Namespace === job.Namespace)
    ?.source.file
  const mode = store.volumes.get(job.Namespace, volume)?.accessMode
  return {
    ...problem,
    id: `claim ${file} ${job.Namespace} ${volume}`,
    reason: `${problem.reason} The job "${holder.jobId}"${file ? ` of ${file}` : ''} holds "${volume}" as ${mode}, and does not end.`,
    remedy: `Give each job a volume of its own, or have both jobs and the volume's spec say multi-node-multi-writer if its plugin allows that. ${UNLESS_ALTERNATIVES}`,
  }
}
