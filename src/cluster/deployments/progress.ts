// Keeps deployments in step with their allocations, as those are saved. All of it runs inside a write.
import type { Allocation, AllocationChange } from '../../domain/allocations/allocation.ts'
import { groupOf } from '../../domain/allocations/group.ts'
import { withProgress, type DeploymentGroup } from '../../domain/deployments/deployment.ts'
import { healthOf, healthRuleOf, isCanary, outlookOf, withVerdict } from '../../domain/deployments/health.ts'
import type { Job } from '../../domain/jobs/job.ts'
import { groupBy } from '../../lang/collections.ts'
import { waitedUntil } from '../allocations/predecessor.ts'
import type { Cluster } from '../cluster.ts'

/** The change with the allocation's verdict, if that is due, and otherwise with the time when it will be. */
export function judged(
  { store, clock, lag }: Cluster,
  change: AllocationChange,
  readJob: (allocation: Allocation) => Job,
): AllocationChange {
  const { before, after } = change
  if (healthOf(after) !== null) return change
  const now = clock.now()
  const group = groupOf(readJob(after), after)
  const rule = healthRuleOf(after, group)
  const from = rule && before ? waitedUntil(store, before, now) : 0
  const healthWatch = rule && outlookOf(after, group, rule, { now, from, waitsOut: lag > 0 })
  // The verdict is the node's, so it never comes in the scheduler's own write.
  if (!healthWatch || healthWatch.at > now || hasJoined(change)) return { ...change, after: { ...after, healthWatch } }
  return { ...change, after: withVerdict(after, healthWatch.healthy, group, { now, index: store.ledger.index }) }
}

/** Counts placements and verdicts. As on Nomad, a deployment that has ended goes on counting. */
export function countInDeployments({ store, clock }: Cluster, changes: readonly AllocationChange[]): void {
  const now = clock.now()
  const news = changes.filter((change) => change.after.deploymentId && (hasJoined(change) || hasNewVerdict(change)))
  for (const [id = '', ofOne] of groupBy(news, ({ after }) => after.deploymentId)) {
    const deployment = store.deployments.get(id)
    if (!deployment) continue
    const byGroup = groupBy(ofOne, ({ after }) => after.group)
    const groups = deployment.groups.map((group) => counted(group, byGroup.get(group.name) ?? [], now))
    const needsReview = deployment.needsReview || ofOne.some(hasNewVerdict)
    store.deployments.put({ ...deployment, groups, needsReview, modifyTime: now })
  }
}

function counted(group: DeploymentGroup, changes: readonly AllocationChange[], now: number): DeploymentGroup {
  const joined = changes.filter(hasJoined).map(({ after }) => after)
  const verdicts = changes.filter(hasNewVerdict)
  const gained = (health: boolean): number =>
    verdicts.filter(({ after }) => healthOf(after) === health).length -
    verdicts.filter(({ before }) => before && healthOf(before) === health).length
  const next = {
    ...group,
    canaryIds: [...group.canaryIds, ...joined.filter(isCanary).map(({ id }) => id)],
    placed: group.placed + joined.length,
    healthy: group.healthy + gained(true),
    unhealthy: group.unhealthy + gained(false),
  }
  const isFirstPlacement = group.placed === 0 && joined.length > 0
  return isFirstPlacement || verdicts.some(({ after }) => healthOf(after)) ? withProgress(next, now) : next
}

function hasJoined({ before, after }: AllocationChange): boolean {
  return after.deploymentId !== before?.deploymentId
}

function hasNewVerdict(change: AllocationChange): boolean {
  const { before, after } = change
  return before !== undefined && !hasJoined(change) && healthOf(before) !== healthOf(after)
}
