// Whether an allocation counts as healthy, for its deployment or for a drain. No service check runs, so its tasks' states decide.
import { formatDuration, millisOf } from '../../lang/duration.ts'
import { isLive, type Allocation, type HealthWatch } from '../allocations/allocation.ts'
import { receivedTask, withTaskEvents, type TaskState } from '../allocations/task-states.ts'
import { DEFAULT_MIGRATE, type MigrateStrategy as HealthRule } from '../jobs/blocks/policies.ts'
import type { TaskGroup } from '../jobs/job.ts'
import { strategyOf } from './deployment.ts'

export interface Moment {
  now: number
  /** Of the current write. */
  index: number
}

export function isCanary({ deploymentStatus }: Allocation): boolean {
  return deploymentStatus?.canary === true
}

/** `null` until it has had its verdict. */
export function healthOf({ deploymentStatus }: Allocation): boolean | null {
  return deploymentStatus?.healthy ?? null
}

/** Outside a deployment, the `migrate` block judges a service's allocations, and its defaults those of a system job. */
export function healthRuleOf({ deploymentId, jobType }: Allocation, group: TaskGroup): HealthRule | undefined {
  if (deploymentId) return strategyOf(group)
  return jobType === 'service' || jobType === 'system' ? (group.Migrate ?? DEFAULT_MIGRATE) : undefined
}

/**
 * The verdict that the allocation gets unless its tasks change first. Unless it `waitsOut` `min_healthy_time`, tasks
 * that are not going to end within that time are healthy at once. The watch begins no earlier than `from`.
 */
export function outlookOf(
  allocation: Allocation,
  group: TaskGroup,
  strategy: HealthRule,
  { now, from, waitsOut }: { now: number; from: number; waitsOut: boolean },
): HealthWatch | undefined {
  const since = Math.max(allocation.healthWatch?.since ?? Math.floor(now), from)
  if (allocation.clientStatus === 'failed' && allocation.deploymentId) return { since, at: 0, healthy: false }
  if (!isLive(allocation) || allocation.clientStatus === 'unknown' || strategy.HealthCheck === 'manual')
    return undefined

  const overdue = { since, at: since + Math.floor(millisOf(strategy.HealthyDeadline)), healthy: false }
  const tasks = lastingTasks(allocation, group)
  if (allocation.clientStatus !== 'running' || tasks.some(({ state }) => state !== 'running')) return overdue

  const upSince = tasks.reduce((latest, { startedAt }) => Math.max(latest, startedAt ?? 0), since)
  const readyAt = Math.floor(Math.min(upSince, now) + millisOf(strategy.MinHealthyTime))
  if (tasks.some(({ plannedExit }) => plannedExit && plannedExit.at <= readyAt)) return overdue
  if (!waitsOut) return { since, at: 0, healthy: true }
  return readyAt < overdue.at ? { since, at: readyAt, healthy: true } : overdue
}

/** The allocation once its node has judged it. In a deployment, an unhealthy one tells why in its tasks' events. */
export function withVerdict(allocation: Allocation, healthy: boolean, group: TaskGroup, moment: Moment): Allocation {
  const judged = withHealth(allocation, healthy, moment)
  const { now: time } = moment
  if (healthy || (allocation.deploymentId && group.Update?.HealthCheck === 'manual')) return judged
  if (allocation.tasks.length === 0) {
    // The allocation is still waiting for a volume, and this is the first that its node reports of it.
    const unstartedTasks = group.Tasks.map(({ Name }) => receivedTask(Name, time))
    return { ...judged, clientDescription: 'No tasks have started', unstartedTasks }
  }

  const { Update } = group
  if (!Update || !allocation.deploymentId) return judged
  const lasting = new Set(lastingTasks(allocation, group))
  const tasks = allocation.tasks.map((task) => {
    const message = task.failed || lasting.has(task) ? complaintAbout(task, Update) : undefined
    return message ? withTaskEvents(task, { type: 'Alloc Unhealthy', message, time }) : task
  })
  return { ...judged, tasks }
}

export function withHealth(allocation: Allocation, healthy: boolean, { now, index }: Moment): Allocation {
  const deploymentStatus = { canary: isCanary(allocation), healthy, time: now, modifyIndex: index }
  return { ...allocation, deploymentStatus, healthWatch: undefined }
}

/** The tasks that must stay up. A hook that is no sidecar is meant to end. */
function lastingTasks({ tasks }: Allocation, { Tasks }: TaskGroup): TaskState[] {
  const hooks = new Set(Tasks.filter(({ Lifecycle }) => Lifecycle && !Lifecycle.Sidecar).map(({ Name }) => Name))
  return tasks.filter(({ name }) => !hooks.has(name))
}

function complaintAbout({ failed, state }: TaskState, { MinHealthyTime, HealthyDeadline }: HealthRule): string {
  if (failed) return 'Unhealthy because of failed task'
  if (state === 'dead') return 'Unhealthy because of dead task'
  const least = state === 'running' ? ` for min_healthy_time of ${formatDuration(MinHealthyTime)}` : ''
  return `Task not running${least} by healthy_deadline of ${formatDuration(HealthyDeadline)}`
}
