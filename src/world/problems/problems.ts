// What is wrong in a world now. One cause is one problem, and work that is merely under way is none.
import { listed } from '../../cluster/diagnosis/advice.ts'
import type { Listing } from '../../driver/driver.ts'
import { groupBy } from '../../lang/collections.ts'
import type { World } from '../world.ts'
import { endlessPoststops, failedAllocations, waitingAllocations } from './allocations.ts'
import { stuckClaims } from './claims.ts'
import type { Finding } from './finding.ts'
import { blockedJobs, stalledDeployments } from './jobs.ts'
import { leaks } from './leaks.ts'
import { unlistedPlugins } from './plugins.ts'
import type { Problem } from './shape.ts'
import { missingVariableFindings } from './variables.ts'

export async function problemsOf(world: World, listing?: Listing): Promise<Problem[]> {
  const { cluster } = world
  const leaked = await leaks(world, listing)
  const ofJobs = [
    ...blockedJobs(cluster),
    ...waitingAllocations(cluster),
    ...endlessPoststops(cluster),
    ...failedAllocations(cluster),
    ...unlistedPlugins(cluster),
  ]
  const stalled = stalledDeployments(cluster, new Set(ofJobs.map(({ subject }) => subject)))
  const findings = [...stuckClaims(cluster), ...ofJobs, ...stalled, ...missingVariableFindings(world), ...leaked]

  // A finding is listed unless its cause is. Those that are listed are then folded, one problem for each cause.
  const subjects = new Set<string | undefined>(
    findings.filter(({ causedBy }) => !causedBy).map(({ subject }) => subject),
  )
  const effects = groupBy(findings, ({ causedBy }) => (subjects.has(causedBy) ? causedBy : undefined))
  const alike = groupBy(effects.get(undefined) ?? [], ({ causeKey }) => causeKey)
  return [...alike.values()].map((same) => problemOf(same, (subject) => effects.get(subject) ?? []))
}

function problemOf(same: [Finding, ...Finding[]], effectsOf: (subject: string) => Finding[]): Problem {
  const [{ problem }] = same
  const names = same.map((other) => other.problem.name).filter((name) => name !== problem.name)
  const subjects = new Set(same.map(({ subject }) => subject))
  const others = [...subjects].flatMap(effectsOf).filter(({ subject }) => !subjects.has(subject))
  const waiting = jobsOf(others)
  const heldUp = [...waiting, ...jobsOf(same.filter((other) => other.subject !== same[0].subject && other.isShared))]
  const reason = [
    names.length + waiting.length > 0 ? problem.reason.replace(/\.?$/, '.') : problem.reason,
    names.length > 0 && `The same goes for ${listed(names)}.`,
    waiting.length > 0 && `This holds up ${listed(waiting.map(({ job }) => `the job "${job}"`))}.`,
  ]
  return { ...problem, reason: reason.filter(Boolean).join(' '), heldUp: heldUp.length > 0 ? heldUp : undefined }
}

function jobsOf(findings: readonly Finding[]): NonNullable<Problem['heldUp']> {
  const problems = new Map(findings.map(({ subject, problem }) => [subject, problem]))
  return [...problems.values()].flatMap(({ job, namespace }) => (job && namespace ? { job, namespace } : []))
}
