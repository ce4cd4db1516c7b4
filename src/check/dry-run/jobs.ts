// Submits one job, and reports whatever keeps it from running.
import { homeOf } from '../../cluster/jobs/home.ts'
import { registerJob, stopJob } from '../../cluster/jobs/jobs.ts'
import { checkJobLimits } from '../../cluster/jobs/limits.ts'
import { isTemplate } from '../../domain/jobs/children.ts'
import { isLongRunning, type Job, type Task } from '../../domain/jobs/job.ts'
import { csiVolumes, pluginIdsOf } from '../../domain/jobs/plugins.ts'
import { jobProblems } from '../../domain/jobs/validate/job.ts'
import type { Refusal } from '../../domain/refusal.ts'
import { volumeKey } from '../../domain/volumes/volume.ts'
import type { Problem } from '../../world/problems/shape.ts'
import { idsAskedFor, volumesOfJob } from '../clusters.ts'
import { mistakesOf, OF_ENTERPRISE, sentence, withoutCommands, type Mistake } from '../files/mistakes.ts'
import type { DeclaredJob } from '../files/repository.ts'
import { placeInJob } from '../files/source.ts'
import type { FileProblem, NewProblem } from '../verdict.ts'
import { attempt, type DryRun } from './context.ts'
import { inTermsOfFiles, problemsOfJob } from './job-problems.ts'
import { unplaceableProblem, zoneProblems } from './placement-problems.ts'

/** For a job whose volumes have been applied. Gives the first of its problems. */
export async function runJob(run: DryRun, declared: DeclaredJob): Promise<FileProblem | undefined> {
  const { source, variant, job: written } = declared
  const { status, problems } = await tryJob(run, declared)
  const outcome = { id: written.ID, namespace: written.Namespace, file: source.file, variant }
  run.verdict.job({ ...outcome, status: declared.hasUnsetVariables ? undefined : status })
  return problems.map((problem) => run.verdict.problem(problem))[0]
}

async function tryJob(run: DryRun, declared: DeclaredJob): Promise<{ status?: string; problems: NewProblem[] }> {
  const { source, job: written } = declared
  const { store } = run.world.cluster
  const about = { kind: 'invalid job', job: written.ID, namespace: written.Namespace } as const
  const mistakes = namespaceAndPoolMistakes(run, declared)
  const relaxed = run.inference ? run.inference.jobs.get(declared) : written
  if (mistakes.length > 0 || !relaxed) return { problems: mistakes.map((mistake) => ({ ...about, ...mistake })) }

  // A child is the parent without what makes it one.
  const job = { ...relaxed, Periodic: null, ParameterizedJob: null, Multiregion: null }
  const refusal = await submit(run, job)
  if (refusal) {
    const { message, hint } = refusal
    return { problems: [{ ...about, ...placeInJob(source, [], hint), reason: sentence(message), remedy: hint }] }
  }

  const unplaceable = run.inference?.unplaceable.get(declared) ?? []
  const zones = run.isClusterGiven ? [] : zoneProblems(declared, run.files)
  // No node was inferred for an unplaceable job, so none has its host volumes.
  const missing = run.missingVolumes.report(store, declared, {
    areNodesGiven: run.areNodesGiven,
    skipsHostVolumes: unplaceable.length > 0,
  })
  run.reportMissingVariables(store, declared)
  noteUnlistedModes(run, job)

  const seen = await problemsOnceSettled(run, job)
  const isNew = ({ group, volume = '' }: Problem): boolean =>
    !missing.has(volume) && !unplaceable.some((each) => each.group === group)
  const ofPlugins = volumesOfJob(written, run.files).flatMap(
    ({ entry }) => run.plugins.get(entry.plugin ?? '')?.problem ?? [],
  )
  for (const cause of ofPlugins) run.verdict.holdUp(cause, written)
  const status = ofPlugins.length + zones.length > 0 ? 'pending' : store.jobs.get(job.Namespace, job.ID)?.Status

  const found = seen.length > 0 ? seen.filter(isNew) : await canaryProblems(run, job)
  const problems = [
    ...unplaceable.map((each) => unplaceableProblem(each, declared)),
    ...found.flatMap((problem) => inTermsOfFiles(run, declared, problem) ?? []),
  ]
  // A batch job ends, and one that waits would be looked into again for each job after it.
  const isOver = !isLongRunning(job) || (seen.length > 0 && problems.length + missing.size > 0)
  if (isOver && pluginIdsOf(job).length === 0) {
    await attempt(run, (cluster) => stopJob(cluster, job.Namespace, job.ID, { purge: true }))
    await settle(run)
  }
  return { status: isTemplate(written) ? 'running' : status, problems: [...problems, ...zones] }
}

/** The rest of the job was validated as it was read. */
function namespaceAndPoolMistakes({ world }: DryRun, { job, source }: DeclaredJob): Mistake[] {
  const home = homeOf(world.cluster.store, job)
  if (home.pool && home.namespace && !home.namespace.capabilities) return []
  const problems = jobProblems(job, home).filter(({ text }) => !OF_ENTERPRISE.test(text))
  return mistakesOf(source, problems).map((mistake) => ({ ...mistake, remedy: withoutCommands(mistake.remedy) }))
}

/** Nomad leaves it to the plugin whether a job may mount a volume in a mode that is not among its capabilities. */
function noteUnlistedModes({ files, verdict }: DryRun, job: Job): void {
  for (const group of job.TaskGroups) {
    for (const request of csiVolumes(group)) {
      const [id = ''] = idsAskedFor(request, group)
      const { capabilities } = files.volumes.get(volumeKey({ namespace: job.Namespace, id }))?.entry ?? {}
      const { AccessMode, AttachmentMode } = request
      if (capabilities?.every((each) => each.accessMode !== AccessMode || each.attachmentMode !== AttachmentMode))
        verdict.assume(
          'The plugins mount these in a mode that no capability block lists',
          `${id} (${AccessMode} ${AttachmentMode} for ${job.ID})`,
        )
    }
  }
}

function submit(run: DryRun, job: Job): Promise<Refusal | undefined> {
  return attempt(run, (cluster) => {
    checkJobLimits(cluster.store, job)
    registerJob(cluster, job)
  })
}

async function settle({ world: { operations } }: DryRun): Promise<void> {
  if (operations.nextDueTime !== undefined) await operations.moveClock(() => ({ to: 'settled', frozen: true }))
}

/** A deadline would stop what waits, and hide what it waited for. So time passes only for a job that has come up. */
async function problemsOnceSettled(run: DryRun, job: Job): Promise<Problem[]> {
  const atOnce = problemsOfJob(run.world.cluster, job)
  if (atOnce.length > 0) return atOnce
  await settle(run)
  return problemsOfJob(run.world.cluster, job)
}

/** Submits a version whose allocations have to be replaced. */
async function canaryProblems(run: DryRun, job: Job): Promise<Problem[]> {
  if (!job.TaskGroups.some((group) => group.Update?.Canary && csiVolumes(group).length > 0)) return []
  const changed = (task: Task): Task => ({ ...task, Env: { ...task.Env, NEXT_VERSION: 'true' } })
  await submit(run, {
    ...job,
    TaskGroups: job.TaskGroups.map((group) => ({ ...group, Tasks: group.Tasks.map(changed) })),
  })
  return problemsOfJob(run.world.cluster, job).filter(({ field }) => field === 'canary')
}
