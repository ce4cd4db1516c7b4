// Why a job that has been submitted does not run, told in terms of files and not of a cluster that is gone by then.
import type { Cluster } from '../cluster/cluster.ts'
import { isLongRunning, type Job } from '../domain/jobs/job.ts'
import { csiVolumes } from '../domain/jobs/plugins.ts'
import { setupFailed } from '../domain/refusals/claims.ts'
import { volumeKey, type StringMap } from '../domain/volumes/volume.ts'
import { nearest } from '../lang/suggest.ts'
import { failedAllocations, waitingAllocations } from '../world/problems/allocations.ts'
import { blockedJobs } from '../world/problems/jobs.ts'
import type { Problem } from '../world/problems/shape.ts'
import { idsAskedFor, type Contents } from './clusters.ts'
import { sentence } from './files/mistakes.ts'
import { hasPlaceholder } from './files/placeholders.ts'
import type { DeclaredJob } from './files/repository.ts'
import { placeInJob, placeOfKey, stepsTo } from './files/source.ts'
import { placeOfRequest } from './missing.ts'
import type { Misfit } from './nodes/infer.ts'
import { ID, isSettable } from './nodes/wants.ts'
import { tasksOfPlugin } from './plugins.ts'
import type { NewProblem } from './verdict.ts'

const UNLESS_ALTERNATIVES = 'If they never run together, leave one out with --exclude.'

/** Those of one job. Most jobs have none, and then no plan is made. */
export function troublesOf(cluster: Cluster, { Namespace, ID }: Job): Problem[] {
  const { allocations, evaluations } = cluster.store
  const all = allocations.wantedOf(Namespace, ID)
  const isPlaced = all.length > 0 && !evaluations.blockedOf(Namespace, ID)
  const job = cluster.store.jobs.get(Namespace, ID)
  const isWhole = job?.TaskGroups.every(({ Name, Count }) => Count === 0 || all.some(({ group }) => group === Name))
  if (isPlaced && isWhole && all.every(({ clientStatus }) => clientStatus === 'running')) return []
  return [...blockedJobs(cluster), ...waitingAllocations(cluster), ...failedAllocations(cluster)]
    .map(({ problem }) => problem)
    .filter(({ job: id, namespace }) => id === ID && namespace === Namespace)
}

/** The advice of a running emulator, less its commands and controls. */
export function forFiles(advice: string): string {
  return advice
    .replace(
      / (Then run `nomad job eval|Once (that|it has that|the cause)|Its deployment has failed|To share it, run|If the volume is meant).*/s,
      '',
    )
    .replace(/,? or PUT \/_mock\/plugins\/\S+\./g, '.')
    .replace(/,? (as )?with PUT \/_mock\/(\S*[^\s.,])( \{.*?\}\}?| and that "\w+")?/g, ' in a --scenario')
    .replace(/Stop that: `nomad job stop[^`]*`\./g, `Give one of the two another volume. ${UNLESS_ALTERNATIVES}`)
    .replace(/Stop that, or take (.*\.)/, `Take $1 ${UNLESS_ALTERNATIVES}`)
}

export interface Setting {
  cluster: Cluster
  contents: Contents
  areNodesInferred: boolean
}

/** Nothing for what passes by itself, or may not happen on the real nodes. */
export function explained(trouble: Problem, declared: DeclaredJob, setting: Setting): NewProblem | undefined {
  const { store } = setting.cluster
  const { job, source } = declared
  const { kind, volume = '', plugin, field } = trouble
  const group = job.TaskGroups.find(({ Name }) => Name === trouble.group)
  const request = group && Object.values(group.Volumes ?? {}).find((each) => idsAskedFor(each, group).includes(volume))
  const reason = sentence(trouble.reason.replace(setupFailed('csi_hook'), ''))
  const remedy = forFiles(store.allocations.get(trouble.id)?.hint ?? trouble.remedy)
  const place =
    request && field !== 'canary'
      ? placeOfRequest(source, group.Name, request)
      : placeOfField(declared, trouble, `${reason} ${remedy}`)
  const problem = { ...trouble, ...place, id: undefined, name: job.ID, job: job.ID, reason, remedy }
  if (setting.areNodesInferred) problem.node = undefined

  if (field === 'canary')
    return {
      ...problem,
      reason: `The first version runs, but no update can: its canary waits for "${volume}" for ever.`,
    }
  if (field === 'driver') {
    const driver = group?.Tasks.find(({ Name }) => Name === trouble.task)?.Driver ?? ''
    const guess = nearest(driver, ['docker', 'podman', 'raw_exec'])
    if (guess && guess !== driver)
      return { ...problem, reason: `No node has a driver "${driver}".`, remedy: `Did you mean "${guess}"?` }
  }
  if (plugin && !request && /does not run on/.test(remedy))
    return { ...problem, ...lackOfPlugin(plugin, declared, trouble, setting), id: `plugin ${plugin} ${remedy}` }
  if (!request || request.Type !== 'csi') return problem

  const spec = setting.contents.volumes.get(volumeKey({ namespace: job.Namespace, id: volume }))
  if (kind === 'failed allocation') {
    const key = /context|secret/.exec(remedy)?.[0]
    // The list of a cluster's volumes has neither.
    if (key && (spec?.entry.isCopy ?? false)) return undefined
    const inSpec = key && spec && placeOfKey(spec.source, key, 'secrets', 'external_id')
    const mend = inSpec ? `${remedy} Add it to the spec.` : remedy
    return {
      ...problem,
      ...inSpec,
      remedy: mend,
      id: `mount ${inSpec ? inSpec.file : source.file} ${volume}`,
      reason: `"${volume}" cannot be mounted. ${reason}`,
    }
  }
  const holders = store.claims
    .ofVolume(job.Namespace, volume)
    .flatMap(({ allocationId }) => store.allocations.get(allocationId) ?? [])
  const rival = holders.find(({ jobId }) => jobId !== trouble.job)
  if (holders.length === 0 || plugin) return problem
  if (!rival) {
    // The groups of a batch job take turns, and a system job may have only one node.
    const takesTurns =
      !isLongRunning(job) || (setting.areNodesInferred && holders.every((each) => each.group === group.Name))
    return takesTurns ? undefined : { ...problem, reason: `It waits for "${volume}" for ever.` }
  }
  const other = setting.contents.jobs.find(
    (each) => each.job.ID === rival.jobId && each.job.Namespace === job.Namespace,
  )
  const mode = store.volumes.get(job.Namespace, volume)?.accessMode
  return {
    ...problem,
    id: `claim ${other?.source.file} ${job.Namespace} ${volume}`,
    reason: `${reason} The job "${rival.jobId}"${other ? ` of ${other.source.file}` : ''} holds it as ${mode}, and does not end.`,
    remedy: `Give each job a volume of its own, or have both jobs and the volume's spec say multi-node-multi-writer if its plugin allows that. ${UNLESS_ALTERNATIVES}`,
  }
}

function placeOfField(
  { source }: DeclaredJob,
  { field, group, task }: Problem,
  words: string,
): { file: string; line: number } {
  if (field === 'datacenters' || field === 'node_pool') return placeInJob(source, [], field)
  // A constraint or an update block may stand in the job, the group or a task.
  if (field === 'constraint' || field === 'canary')
    return placeInJob(source, [], `${field} ${group} ${field === 'canary' ? '' : words}`)
  return placeInJob(source, stepsTo({ group, task }), field === 'driver' || field === 'count' ? field : words)
}

/** A plugin that has no node job is the mistake of the job that runs its controller. */
function lackOfPlugin(
  plugin: string,
  declared: DeclaredJob,
  trouble: Problem,
  { contents }: Setting,
): { file: string; line: number } {
  const runner = contents.jobs.find(({ job }) => tasksOfPlugin(job, plugin).length > 0)
  return runner
    ? placeInJob(runner.source, [], 'csi_plugin type')
    : placeInJob(declared.source, stepsTo(trouble), 'volume source')
}

export function misfitProblem({ group, own, other }: Misfit, { job, source }: DeclaredJob): NewProblem {
  const texts = own.map(({ text }) => text)
  const target = own[0]?.target ?? ''
  const place = placeInJob(source, [], `${group} ${texts.at(-1)}`)
  const about = { kind: 'blocked job', ...place, job: job.ID, namespace: job.Namespace, group } as const
  const inCode = (all: string[]): string => all.map((text) => `\`${text}\``).join(' and ')
  if (other) {
    const { plugin, volume, file, wants } = other
    const subject = plugin ? `the plugin "${plugin}"` : `the host volume "${volume}"`
    const limits = inCode(wants.map(({ text }) => text))
    return {
      ...about,
      id: `misfit ${file} ${limits} ${texts.join()}`,
      reason: `No node that the job can use has ${subject}: the job needs ${inCode(texts)}, and ${file} says ${limits}.`,
      remedy: 'Change one of the two, so that some node meets both.',
      plugin,
      volume,
    }
  }
  if (isSettable(target) && texts.length > 1)
    return {
      ...about,
      reason: `No node can meet ${inCode(texts)} at once.`,
      remedy: 'Keep one, or list the choices in one constraint with the operator set_contains_any.',
    }
  const remedy =
    target === ID
      ? `A node's ID is a UUID. For its name, write \${node.unique.name}.`
      : target === '${attr.os.signals}'
        ? 'Name a signal that exists, such as SIGHUP.'
        : 'Write the attribute as a variable, such as "${node.class}" or "${meta.rack}".'
  return { ...about, reason: `No node can meet ${inCode(texts)}.`, remedy }
}

/** A group's volumes are mounted on one node, which is in one zone. */
export function zoneProblems({ job, source }: DeclaredJob, { volumes }: Contents): NewProblem[] {
  return job.TaskGroups.flatMap((group) => {
    const asked = csiVolumes(group).flatMap((request) => {
      const [id = ''] = idsAskedFor(request, group)
      const { plugin, topologyRequest } = volumes.get(volumeKey({ namespace: job.Namespace, id }))?.entry ?? {}
      return topologyRequest?.required?.length ? { request, id, plugin, required: topologyRequest.required } : []
    })
    const agree = (a: StringMap, b: StringMap): boolean =>
      Object.entries(a).every(([key, value]) => (b[key] ?? value) === value || hasPlaceholder(value + b[key]))
    return asked.flatMap(({ request, id, plugin, required }, at) => {
      const other = asked
        .slice(0, at)
        .find((each) => each.plugin === plugin && !each.required.some((a) => required.some((b) => agree(a, b))))
      if (!other) return []
      return {
        kind: 'blocked job',
        ...placeOfRequest(source, group.Name, request),
        reason: `did not meet topology requirement: no node can reach both "${other.id}" and "${id}".`,
        remedy: 'Give both specs the same required topology.',
        job: job.ID,
        namespace: job.Namespace,
        group: group.Name,
        volume: id,
      } as const
    })
  })
}
