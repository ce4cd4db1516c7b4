// What a task has written to its logs. No task runs, so that is what its exit rules say, once for each start.
import { LIMITS } from '../../lang/limits.ts'
import { optional, string } from '../../lang/shape/shape.ts'

export const STREAMS = ['stdout', 'stderr'] as const
export type Stream = (typeof STREAMS)[number]

export type Output = Partial<Record<Stream, string>>

/** An output that the store keeps under `id`, and how often in a row the task wrote it. */
export interface Written {
  id: string
  times: number
}

export const outputFields = {
  stdout: optional(string, 'What the task writes to its standard output. Default: nothing'),
  stderr: optional(string, 'The same for its standard error'),
}

export function withOutput<Task extends { written?: Written[] }>(task: Task, id: string | undefined): Task {
  if (id === undefined) return task
  const { written = [] } = task
  const last = written.at(-1)
  const earlier = last?.id === id ? written.slice(0, -1) : written
  return { ...task, written: [...earlier, { id, times: last?.id === id ? last.times + 1 : 1 }] }
}

/** The bytes from `start` on, and the log's length. As with Nomad's rotation, only the end of a long log is left. */
export function readLog(
  parts: readonly { bytes: Buffer; times: number }[],
  start: number,
): { data: Buffer; end: number } {
  const end = parts.reduce((sum, { bytes, times }) => sum + bytes.length * times, 0)
  let skipped = Math.max(start < 0 ? end + start : start, end - LIMITS.bodyBytes, 0)
  const pieces = parts.map(({ bytes, times }) => {
    const size = bytes.length * times
    const [from, at] = [Math.min(skipped, size), skipped % bytes.length]
    skipped -= from
    return from === size
      ? Buffer.alloc(0)
      : Buffer.alloc(size - from, Buffer.concat([bytes.subarray(at), bytes.subarray(0, at)]))
  })
  return { data: Buffer.concat(pieces), end }
}
