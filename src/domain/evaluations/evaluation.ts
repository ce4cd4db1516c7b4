export type Trigger =
  | 'job-register'
  | 'job-deregister'
  | 'job-scaling'
  | 'deployment-watcher'
  | 'queued-allocs'
  | 'alloc-stop'
  | 'alloc-failure'
  | 'alloc-reschedule'
  | 'node-update'
  | 'node-drain'
  | 'periodic-job'
  | 'max-disconnect-timeout'
  | 'reconnect'

/** How the search for a node went. */
export interface PlacementMetrics {
  pool: string
  /** By datacenter. `null` where Nomad sums up a system job's failures, and leaves the pool out. */
  available: Record<string, number> | null
  evaluated: number
  /** For each reason, the number of nodes that it ruled out. */
  filtered: Record<string, number>
  /** The same nodes by class, as far as they have one. */
  filteredClasses?: Record<string, number>
  /** For each thing that ran out, the number of nodes that suited the job but lacked it. */
  exhausted?: Record<string, number>
  exhaustedClasses?: Record<string, number>
  /** What the allocations that found no room ask for, of the two that ran out. */
  unplaced?: { task: string; cpu: number; memory: number }[]
  /** Further allocations of the group, which were not tried. */
  coalesced: number
}

/** What a plan does to one group. */
export interface GroupUpdates {
  place: number
  stop: number
  migrate: number
  inPlace: number
  destructive: number
  canary: number
  ignore: number
  rescheduleLater: number
  disconnect: number
  reconnect: number
}

export interface GroupOutcome {
  group: string
  /** Absent for a system job that had neither a node to try nor an allocation. */
  updates?: GroupUpdates
  /** Allocations that found no node. Absent for a group that the job no longer has. */
  queued?: number
  failure?: PlacementMetrics
}

export interface Evaluation {
  id: string
  namespace: string
  jobId: string
  type: string
  priority: number
  triggeredBy: Trigger
  status: 'pending' | 'blocked' | 'complete' | 'canceled'
  statusDescription?: string
  jobModifyIndex?: number
  /** The job's deployment, as of its last run. */
  deploymentId?: string
  nodeId?: string
  nodeModifyIndex?: number
  previousEval?: string
  blockedEval?: string
  waitUntil?: number
  snapshotIndex?: number
  /** The result of its last run. One that is still blocked has that of the evaluation before it. */
  outcomes?: GroupOutcome[]
  /** Set on one that was ever blocked: whether its job's constraints name single nodes. */
  escapesClass?: boolean
  createTime: number
  modifyTime: number
  createIndex: number
  modifyIndex: number
}

export function isFinished({ status }: Evaluation): boolean {
  return status === 'complete' || status === 'canceled'
}

export function noUpdates(): GroupUpdates {
  return {
    place: 0,
    stop: 0,
    migrate: 0,
    inPlace: 0,
    destructive: 0,
    canary: 0,
    ignore: 0,
    rescheduleLater: 0,
    disconnect: 0,
    reconnect: 0,
  }
}
