import { goQuote } from '../../../lang/go-text.ts'
import { namespaceLimitFault } from '../../acl/namespace-limits.ts'
import type { Namespace } from '../../acl/records.ts'
import type { NodePool } from '../../nodes/pool.ts'
import type { Job, TaskGroup } from '../job.ts'
import { parameterizedProblems, periodicProblems } from './children.ts'
import { exposeProblems, meshProblems } from './connect.ts'
import { consulProblems, licenceProblems } from './enterprise.ts'
import { groupProblems } from './group.ts'
import { constraintProblems, preferenceProblems } from './placement.ts'
import { advised, collect, first, nested, numbered, type Problem, type Problems } from './problem.ts'

const JOB_TYPES = ['service', 'batch', 'system', 'sysbatch']
const MAX_COUNT = 50_000
const LONGEST_DESCRIPTION = 1000

/** A job's namespace and node pool, as far as they exist. */
export interface JobHome {
  namespace: Namespace | undefined
  pool: NodePool | undefined
}

/** All that Nomad finds wrong with a job, in its order. */
export function jobProblems(job: Job, home: JobHome): Problem[] {
  return collect([
    ...first(meshProblems(job)),
    ...first(exposeProblems(job)),
    ...first(consulProblems(job)),
    ...homeProblems(job, home),
    ...ownProblems(job),
    ...policyProblems(job),
    ...licenceProblems(job),
  ])
}

function* homeProblems(job: Job, { namespace, pool }: JobHome): Problems {
  const { ID, Namespace, NodePool } = job
  const fault = namespace && namespaceLimitFault(namespace, job)
  if (fault) yield advised(fault.message, fault.hint)
  if (!namespace) {
    const text = `job ${goQuote(ID)} is in nonexistent namespace ${goQuote(Namespace)}`
    yield advised(text, `Create the namespace ${goQuote(Namespace)} first, with \`nomad namespace apply\`.`)
  }
  if (!pool) {
    const text = `job ${goQuote(ID)} is in nonexistent node pool ${goQuote(NodePool)}`
    yield advised(text, 'Create it with `nomad node pool apply`, or put a node in it with PUT /_mock/nodes/NAME.')
  }
}

function* ownProblems(job: Job): Problems {
  if (job.Region === '') yield 'Missing job region'
  yield* nameProblems(job)
  if (job.Type === '') yield 'Missing job type'
  else if (![...JOB_TYPES, '_core'].includes(job.Type)) {
    yield advised(`Invalid job type: ${goQuote(job.Type)}`, `Set \`type\` to one of ${JOB_TYPES.join(', ')}.`)
  }
  for (const datacenter of job.Datacenters) if (datacenter === '') yield 'Job datacenter must be non-empty string'
  if (job.TaskGroups.length === 0) yield 'Missing job task groups'
  yield* numbered('Constraint', job.Constraints, constraintProblems)
  yield* preferenceProblems(job, job.Type)
  yield* descriptionProblems('UI', job.UI)
  yield* descriptionProblems('Tagged version', job.VersionTag)
  yield* groupListProblems(job)
  for (const group of job.TaskGroups) {
    yield* nested(`Task group ${group.Name} validation failed: `, groupProblems(group, job))
  }
  const isBatch = job.Type === 'batch' || job.Type === 'sysbatch'
  if (job.Periodic?.Enabled && !isBatch) yield 'Periodic can only be used with "batch" or "sysbatch" scheduler'
  yield* nested('', periodicProblems(job))
  if (job.ParameterizedJob && !isBatch) yield 'Parameterized job can only be used with "batch" or "sysbatch" scheduler'
  yield* nested('', parameterizedProblems(job))
  if (job.Multiregion?.Regions) yield 'Multiregion jobs are unlicensed.'
}

function* nameProblems({ ID, Name }: Job): Problems {
  if (ID === '') yield 'Missing job ID'
  else if (ID.includes(' ')) yield 'Job ID contains a space'
  else if (ID.includes('\0')) yield 'Job ID contains a null character'
  if (Name === '') yield 'Missing job name'
  else if (Name.includes('\0')) yield 'Job Name contains a null character'
}

function* descriptionProblems(of: string, block: { Description: string } | null): Problems {
  const bytes = Buffer.byteLength(block?.Description ?? '')
  if (bytes > LONGEST_DESCRIPTION)
    yield `${of} description must be under ${LONGEST_DESCRIPTION} characters, currently ${bytes}`
}

function* groupListProblems({ TaskGroups, Type }: Job): Problems {
  const positions = new Map<string, number>()
  for (const [at, { Name, Count, ShutdownDelay }] of TaskGroups.entries()) {
    if (Name === '') yield `Job task group ${at + 1} missing name`
    else if (positions.has(Name)) yield `Job task group ${at + 1} redefines '${Name}' from group ${positions.get(Name)}`
    else positions.set(Name, at + 1)
    if (ShutdownDelay !== null && ShutdownDelay < 0) yield 'ShutdownDelay must be a positive value'
    if (Type === 'system' && Count > 1) {
      yield `Job task group ${Name} has count ${Count}. Count cannot exceed 1 with system scheduler`
    }
  }
}

function* policyProblems(job: Job): Problems {
  const { Type, Payload, Priority, TaskGroups } = job
  if (Type === '_core') yield 'job type cannot be core'
  if (Payload) yield "job can't be submitted with a payload, only dispatched"
  if (Priority < 1 || Priority > 100) yield 'job priority must be between [1, 100]'
  for (const group of TaskGroups) {
    yield* unnamedIdentityProblems(group, `task group ${group.Name}`)
    for (const task of group.Tasks) yield* unnamedIdentityProblems(task, `task ${task.Name}`)
  }
  if (exceedsMaxCount(job))
    yield `total count was greater than configured job_max_count: ${totalCount(job)} > ${MAX_COUNT}`
}

function* unnamedIdentityProblems({ Services }: Pick<TaskGroup, 'Services'>, owner: string): Problems {
  for (const { Name, Identity } of Services ?? []) {
    if (Identity?.Name === '') yield `Service ${Name} in ${owner} has an identity with an empty name`
  }
}

export function exceedsMaxCount(job: Job): boolean {
  return totalCount(job) > MAX_COUNT
}

function totalCount({ TaskGroups }: Job): number {
  return TaskGroups.reduce((sum, { Count }) => sum + Count, 0)
}
