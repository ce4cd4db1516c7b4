import type { Job, Task, TaskGroup } from '../jobs/job.ts'
import type { Allocation } from './allocation.ts'
import type { ExitPlan, SlowStop } from './task-states.ts'

/** One allocation's group, at the moment of a change. */
export interface GroupRun {
  group: TaskGroup
  /** Whether its main tasks are meant to run until they are stopped, and so are restarted even after a success. */
  isLongRunning: boolean
  skipsShutdownDelay: boolean
  time: number
  /** Asked once for each start of a task. Gives nothing where no exit rule applies. */
  planExit(task: Task, time: number): ExitPlan | undefined
  /** Asked as a task is interrupted, unless its start has settled this. */
  planStop(task: Task): SlowStop | undefined
}

export function groupOf(job: Job, { id, group }: Allocation): TaskGroup {
  const found = job.TaskGroups.find(({ Name }) => Name === group)
  if (!found) throw new Error(`allocation ${id} has lost its group`)
  return found
}
