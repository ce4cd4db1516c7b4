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
import { silentPlugins } from './plugins.ts'
import type { Problem } from './shape.ts'
import { heldTasks } from './variables.ts'

export async function problemsOf(world: World, listing?: Listing): Promise<Problem[]> {
  const { cluster } = world
  const leaked = await leaks(world, listing)
  const ofJobs = [
    ...blockedJobs(cluster),
    ...waitingAllocations(cluster),
    ...endlessPoststops(cluster),
    ...failedAllocations(cluster),
    ...silentPlugins(cluster),
  ]
  const stalled = stalledDeployments(cluster, new Set(ofJobs.map(({ source }) => source)))
  const findings = [...stuckClaims(cluster), ...ofJobs, ...stalled, ...heldTasks(world), ...leaked]

  const sources = new Set<string | undefined>(findings.filter(({ causedBy }) => !causedBy).map(({ source }) => source))
  const effects = groupBy(findings, ({ causedBy }) => (sources.has(causedBy) ? causedBy : undefined))
  const alike = groupBy(effects.get(undefined) ?? [], ({ likeness }) => likeness)
  return [...alike.values()].map((same) => problemOf(same, (source) => effects.get(source) ?? []))
}

function problemOf(same: [Finding, ...Finding[]], effectsOf: (source: string) => Finding[]): Problem {
  const [{ problem }] = same
  const names = same.map((other) => other.problem.name).filter((name) => name !== problem.name)
  const sources = new Set(same.map(({ source }) => source))
  const others = [...sources].flatMap(effectsOf).filter(({ source }) => !sources.has(source))
  const waiting = jobsOf(others)
  const heldUp = [...waiting, ...jobsOf(same.filter((other) => other.source !== same[0].source && other.isShared))]
  const reason = [
    names.length + waiting.length > 0 ? problem.reason.replace(/\.?$/, '.') : problem.reason,
    names.length > 0 && `The same goes for ${listed(names)}.`,
    waiting.length > 0 && `This holds up ${listed(waiting.map(({ job }) => `the job "${job}"`))}.`,
  ]
  return { ...problem, reason: reason.filter(Boolean).join(' '), heldUp: heldUp.length > 0 ? heldUp : undefined }
}

function jobsOf(findings: readonly Finding[]): NonNullable<Problem['heldUp']> {
  const ofEachSource = [...groupBy(findings, ({ source }) => source).values()]
  return ofEachSource.flatMap(
    ([
      {
        problem: { job, namespace },
      },
    ]) => (job && namespace ? { job, namespace } : []),
  )
}
