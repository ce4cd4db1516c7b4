// What the planners share: the plan that they fill in, and a view of the cluster that reads each thing once.
import type { Allocation, StopReason } from '../../domain/allocations/allocation.ts'
import type { Reservation } from '../../domain/allocations/reservation.ts'
import { isOfVersion, type Deployment } from '../../domain/deployments/deployment.ts'
import type { GroupOutcome, PlacementMetrics } from '../../domain/evaluations/evaluation.ts'
import { needsReplacement } from '../../domain/jobs/changes.ts'
import { inScopeOf, unmetConstraints } from '../../domain/jobs/constraints.ts'
import { distinctRules } from '../../domain/jobs/distinct.ts'
import { isLongRunning, runsOnEveryNode, type Job, type TaskGroup } from '../../domain/jobs/job.ts'
import type { Node, NodeIdentity } from '../../domain/nodes/node.ts'
import type { Obstacle } from '../../domain/refusals/placement.ts'
import { Budget } from '../../lang/budget.ts'
import { addTo, memoised } from '../../lang/collections.ts'
import type { Store } from '../../store/store.ts'
import type { Cluster } from '../cluster.ts'
import { trackOccupancy, type Occupancy } from './occupancy.ts'
import { Room } from './room.ts'

export interface Placement {
  group: TaskGroup
  index: number
  node: NodeIdentity
  reservation: Reservation
  metrics: PlacementMetrics
  /** The allocation that it follows. */
  previous?: Allocation
  isReschedule?: boolean
  isStandIn?: boolean
  isCanary?: boolean
  fallback?: Fallback
}

/** The earlier version that an allocation runs, and the deployment that it joins, until the job's own is promoted. */
export type Fallback = Pick<Allocation, 'jobVersion' | 'deploymentId'>

export type FollowUp = 'alloc-reschedule' | 'alloc-failure' | 'max-disconnect-timeout'

/** What should change so that a job's allocations match the job. Making one changes nothing. */
export interface Plan {
  stops: { allocation: Allocation; reason: StopReason }[]
  /** Allocations that go on running as the job's new version. */
  inPlace: Allocation[]
  placements: Placement[]
  /** Allocations that an evaluation is to look at later. Of two for one allocation, the second is its follow-up. */
  delayed: { allocation: Allocation; until: number; trigger: FollowUp }[]
  /** Allocations that turn `unknown`, and those that are taken back from there. */
  disconnects: Allocation[]
  reconnects: Allocation[]
  outcomes: GroupOutcome[]
  /** Why the queued allocations found no node. */
  obstacles: Obstacle[]
  /** The deployment of the job's version, if the plan starts or changes it. A new one has no ID yet. */
  deployment?: Deployment
  /** An earlier version's, which the plan ends. */
  cancelled?: Deployment
}

export interface Draft {
  store: Store
  now: number
  job: Job
  latestDeployment?: Deployment
  /** The latest, if it still has a say in the plan. */
  deployment?: Deployment
  plan: Plan
  occupancy: Occupancy
  room: Room
  /** The nodes that may be tried. */
  candidates: NodeIdentity[]
  /** All the nodes in the job's scope that take allocations, counted by datacenter. */
  available: Record<string, number>
  nodeOf(id: string): Node | undefined
  unmetConstraint(group: TaskGroup, node: NodeIdentity): string | undefined
  /** Whether the job's changes, or its node's, keep an allocation of an older version from being updated in place. */
  mustBeReplaced(allocation: Allocation, group: TaskGroup): boolean
}

export function emptyPlan(): Plan {
  return {
    stops: [],
    inPlace: [],
    placements: [],
    delayed: [],
    disconnects: [],
    reconnects: [],
    outcomes: [],
    obstacles: [],
  }
}

export function startDraft({ store, clock }: Cluster, job: Job, onlyNodeId?: string): Draft {
  const isInScope = inScopeOf(job)
  const inScope = store.nodes.open().filter(isInScope)
  const available = new Map<string, number>()
  for (const { datacenter } of inScope) addTo(available, datacenter)

  const nodeOf = memoised((id: string) => store.nodes.get(id))
  const differs = memoised((group: TaskGroup) =>
    memoised((version: number) => {
      const before = store.jobs.version(job.Namespace, job.ID, version)
      return !before || needsReplacement(before, job, group.Name)
    }),
  )
  const unmetConstraint = unmetConstraints(job, Budget.unlimited())
  const suits = memoised((group: TaskGroup) =>
    memoised((node: Node | undefined) => node && isInScope(node) && !unmetConstraint(group, node)),
  )
  const latestDeployment = isLongRunning(job) ? store.deployments.latestOf(job.Namespace, job.ID) : undefined
  const plan = emptyPlan()
  return {
    store,
    now: clock.now(),
    job,
    latestDeployment,
    deployment: latestDeployment && governsPlan(latestDeployment, job) ? latestDeployment : undefined,
    plan,
    room: new Room(store, plan.stops),
    occupancy: trackOccupancy(distinctRules(job), nodeOf),
    candidates: onlyNodeId ? inScope.filter(({ id }) => id === onlyNodeId) : inScope,
    available: Object.fromEntries(available),
    nodeOf,
    unmetConstraint,
    mustBeReplaced: ({ jobVersion, nodeId }, group) => differs(group)(jobVersion) || !suits(group)(nodeOf(nodeId)),
  }
}

/** One that has failed goes on holding its version back. A system job's goes on counting nodes after its success. */
function governsPlan(deployment: Deployment, job: Job): boolean {
  if (!isOfVersion(deployment, job) || deployment.status === 'cancelled') return false
  return deployment.status !== 'successful' || runsOnEveryNode(job)
}

export function isOnSilentNode(draft: Draft, { nodeId }: Allocation): boolean {
  return draft.nodeOf(nodeId)?.status !== 'ready'
}

/** Counts an allocation that the plan is to place against its node. */
export function occupy(
  { job, occupancy, room }: Draft,
  { Name: group }: TaskGroup,
  { node, reservation }: Pick<Placement, 'node' | 'reservation'>,
): void {
  occupancy.add({ group, nodeId: node.id })
  room.take({ namespace: job.Namespace, jobId: job.ID, group, nodeId: node.id, reservation })
}
