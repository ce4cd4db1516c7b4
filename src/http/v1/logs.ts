import { logFrom, requireLog, type LogName } from '../../cluster/allocations/logs.ts'
import type { Allocation } from '../../domain/allocations/allocation.ts'
import { STREAMS } from '../../domain/allocations/output.ts'
import * as refusals from '../../domain/refusals/logs.ts'
import { uuidOf } from '../../domain/uuids.ts'
import { parseBool } from '../../lang/go-text.ts'
import { parseInteger } from '../../lang/int64.ts'
import { bool, described, int, oneOf, optional, string } from '../../lang/shape/shape.ts'
import { frameShape, HEARTBEAT_FRAME, logFrames } from '../../wire/allocations/log-frames.ts'
import { inNamespacesOf } from '../needs.ts'
import { route, type RequestContext } from '../route.ts'
import { requireAllocation } from './usage.ts'

const HEARTBEAT_MS = 1000

interface LogRequest extends LogName {
  follows: boolean
  isPlain: boolean
  /** A negative one counts from the end. So as on Nomad, 0 from the end gives the whole log. */
  start: number
}

function requestOf({ query, param }: RequestContext): LogRequest {
  const flag = (name: string): boolean => {
    const value = parseBool(query.get(name) || 'false')
    if (value === undefined) throw refusals.badFlag(name, query.get(name) ?? '')
    return value
  }
  if (!param('id')) throw refusals.missingAllocationId()
  const task = query.get('task')
  if (!task) throw refusals.missingTaskName()
  const [follows, isPlain] = [flag('follow'), flag('plain')]
  const stream = STREAMS.find((name) => name === query.get('type'))
  if (!stream) throw refusals.missingLogType()
  const offset = parseInteger(query.get('offset') || '0', 64, true)
  if (offset === undefined) throw refusals.badOffset(query.get('offset') ?? '')
  const origin = query.get('origin') || 'start'
  if (origin !== 'start' && origin !== 'end') throw refusals.badOrigin()
  return { task, stream, follows, isPlain, start: Number(offset) * (origin === 'end' ? -1 : 1) }
}

function allocationsOf({ cluster, param }: RequestContext): Allocation[] {
  return [cluster.store.allocations.get(uuidOf('alloc', param('id'))) ?? []].flat()
}

/** As on Nomad, a reader that follows is not let go when the task ends. Here that happens once its allocation is gone. */
function sendLog({ response, world }: RequestContext, allocation: Allocation, request: LogRequest): void {
  const { task, stream, isPlain } = request
  let { start } = request
  function send(latest: Allocation): void {
    const { data, end } = logFrom(world.cluster.store, latest, request, start)
    start = end
    if (data.length > 0) response.write(isPlain ? data : logFrames(task, stream, data, end))
  }
  send(allocation)
  if (!request.follows || response.destroyed) return void response.end()

  let latest = allocation
  const sendLatest = (): void => (response.writableNeedDrain ? undefined : send(latest))
  const unwatch = world.watchers.add((notice) => {
    if (typeof notice === 'string') return end()
    const change = notice.changes.findLast(({ kind, id }) => kind === 'allocation' && id === allocation.id)
    if (change?.kind !== 'allocation') return
    latest = change.record
    if (change.deleted) end()
    else sendLatest()
  })
  const beat = (): unknown => isPlain || response.writableNeedDrain || response.write(HEARTBEAT_FRAME)
  const heartbeat = setInterval(beat, HEARTBEAT_MS)
  function end(): void {
    unwatch()
    clearInterval(heartbeat)
    // A reader that has stopped reading would hold a gentle close open for ever.
    if (response.off('drain', sendLatest).writableNeedDrain) response.destroy()
    else response.end()
  }
  response.on('drain', sendLatest).once('close', end).flushHeaders()
}

export const logsRoute = route({
  method: 'GET',
  url: '/v1/client/fs/logs/:id',
  takesAnyMethod: true,
  name: 'readTaskLogs',
  summary: "Read a task's log",
  description: 'It holds the `stdout` or `stderr` of the exit rule of each start, and is otherwise empty.',
  needs: {
    ...inNamespacesOf((call) => allocationsOf(call).map(({ namespace }) => namespace), 'read-logs', 'read-fs'),
    refusal: (call, denial) =>
      call.caller.problem ? refusals.badLogToken(denial, allocationsOf(call).length > 0) : denial,
  },
  query: {
    task: described(string, "The task's name", 'server'),
    type: described(oneOf(STREAMS), 'Which log', 'stdout'),
    plain: optional(bool, '`true` sends the text itself, and no frames'),
    follow: optional(bool, '`true` stays open, and sends what each restart adds'),
    offset: optional(int, 'How many bytes from `origin` to start at'),
    origin: optional(oneOf(['start', 'end']), 'Default: start'),
  },
  reply: frameShape,
  refusals: () => [refusals.missingLogType(), refusals.taskNotStarted('server')],
  ownsOperation: true,
  yieldsToStubs: true,
  beforeAuth: requestOf,
  handle(call) {
    const [allocation, request] = [requireAllocation(call), requestOf(call)]
    requireLog(call.cluster.store, allocation, request)
    const headers = { 'Content-Type': request.isPlain ? 'text/plain' : 'application/json' }
    return { headers, stream: () => sendLog(call, allocation, request) }
  },
})
