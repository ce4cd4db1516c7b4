// Whether a job may be registered.
import { goQuote } from '../../lang/go-text.ts'
import { InputError } from '../../lang/input-error.ts'
import type { Int64 } from '../../lang/int64.ts'
import * as refusals from '../refusals/jobs.ts'
import { isParameterized } from './children.ts'
import type { Job, SubmittedJob, Task } from './job.ts'
import { pluginTasks } from './plugins.ts'
import { simulationOptions } from './simulation.ts'
import { jobProblems, type JobHome } from './validate/job.ts'

export function requireValidJob(job: Job, home: JobHome): void {
  const problems = jobProblems(job, home)
  if (problems.length > 0) throw refusals.invalidJob(problems)
  requireReadablePlugins(job)
}

/** Only a registration asks this. Validating and planning do not. */
export function requireScalable({ Type, TaskGroups }: SubmittedJob): void {
  if (Type === 'system' && TaskGroups?.some(({ Scaling }) => Scaling)) throw refusals.scalingInSystemJob()
}

/** The emulator's own condition, which Nomad does not have. */
export function requireReadablePlugins({ TaskGroups }: Job): void {
  for (const { task } of TaskGroups.flatMap(pluginTasks)) requireReadableOptions(task)
}

function requireReadableOptions(task: Task): void {
  try {
    simulationOptions(task)
  } catch (error) {
    throw error instanceof InputError ? refusals.malformedSimulation(task.Name, error.message) : error
  }
}

/** For `EnforceIndex`. An index of 0 stands for a job that does not exist. */
export function requireJobIndex(expected: Int64, previous: Job | undefined): void {
  if (expected === (previous?.JobModifyIndex ?? 0)) return
  if (!previous) throw refusals.jobIndexConflict(expected, 'job does not exist')
  if (expected === 0) throw refusals.jobIndexConflict(expected, 'job already exists')
  throw refusals.jobIndexConflict(expected, `job exists with conflicting job modify index: ${previous.JobModifyIndex}`)
}

export function requireSameKind(job: Job, previous: Job): void {
  if (job.Type !== previous.Type) {
    throw refusals.jobKindChanged(`job from type ${goQuote(previous.Type)} to ${goQuote(job.Type)}`)
  }
  requireSameTrait('periodic', previous.Periodic !== null, job.Periodic !== null)
  requireSameTrait('parameterized', isParameterized(previous), isParameterized(job))
}

function requireSameTrait(trait: string, had: boolean, has: boolean): void {
  if (had && !has) throw refusals.jobKindChanged(`${trait} job to being non-${trait}`)
  if (has && !had) throw refusals.jobKindChanged(`non-${trait} job to being ${trait}`)
}
