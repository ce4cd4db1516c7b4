import type { Job, TaskGroup } from '../jobs/job.ts'
import type { Allocation } from './allocation.ts'

export function groupOf(job: Job, { id, group }: Allocation): TaskGroup {
  const found = job.TaskGroups.find(({ Name }) => Name === group)
  if (!found) throw new Error(`allocation ${id} has lost its group`)
  return found
}
