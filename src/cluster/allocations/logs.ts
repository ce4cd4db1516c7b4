// A task's logs, as its node serves them.
import type { Allocation } from '../../domain/allocations/allocation.ts'
import { groupOf } from '../../domain/allocations/group.ts'
import { readLog, type Stream } from '../../domain/allocations/output.ts'
import * as refusals from '../../domain/refusals/logs.ts'
import { noPathToNode } from '../../domain/refusals/nodes.ts'
import { memoised } from '../../lang/collections.ts'
import type { Store } from '../../store/store.ts'
import { jobOf } from '../jobs/versions.ts'

export interface LogName {
  task: string
  stream: Stream
}

export function requireLog(store: Store, allocation: Allocation, { task, stream }: LogName): void {
  if (store.nodes.get(allocation.nodeId)?.status !== 'ready') throw noPathToNode(404)
  const { Tasks } = groupOf(jobOf(store, allocation), allocation)
  const known = Tasks.find(({ Name }) => Name === task)
  if (!known)
    throw refusals.noTaskToRead(
      task,
      Tasks.map(({ Name }) => Name),
    )
  const { startedAt = null } = allocation.tasks.find(({ name }) => name === task) ?? {}
  if (startedAt === null) throw refusals.taskNotStarted(task, allocation.hint)
  if (known.LogConfig.Disabled) throw refusals.logsDisabled(task, stream)
}

/** A negative `start` counts from the end. */
export function logFrom(
  { outputs }: Store,
  { tasks }: Allocation,
  { task, stream }: LogName,
  start: number,
): ReturnType<typeof readLog> {
  const bytesOf = memoised((id: string) => Buffer.from(outputs.get(id)[stream] ?? ''))
  const written = tasks.find(({ name }) => name === task)?.written ?? []
  return readLog(
    written.map(({ id, times }) => ({ bytes: bytesOf(id), times })),
    start,
  )
}
