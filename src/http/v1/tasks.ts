// What an allocation's node does to its tasks when it is asked.
import { restartAllocation, signalAllocation } from '../../cluster/allocations/exits.ts'
import * as refusals from '../../domain/refusals/tasks.ts'
import { Refusal } from '../../domain/refusal.ts'
import { bool, described, goNamed, string, struct } from '../../lang/shape/shape.ts'
import { indexReply, indexShape } from '../../wire/query-meta.ts'
import { all, inNamespacesOf, ownNode } from '../needs.ts'
import { PUT_OR_POST, route, type Route } from '../route.ts'
import { requireAllocation } from './usage.ts'

const command = {
  method: PUT_OR_POST,
  needs: all(
    inNamespacesOf((call) => [requireAllocation(call).namespace], 'alloc-lifecycle'),
    ownNode((call) => requireAllocation(call).nodeName),
  ),
  reply: indexShape('structs.GenericResponse'),
}

const restartRequest = goNamed(
  'struct { TaskName string; AllTasks bool }',
  struct('', { TaskName: string, AllTasks: bool }),
)

const DONE = { body: indexReply(0) }

export const taskRoutes: Route[] = [
  route({
    ...command,
    url: '/v1/client/allocation/:id/restart',
    name: 'restartAllocation',
    summary: "Restart an allocation's tasks",
    description: 'It keeps its volumes. Exit rules apply to the tasks as they start again.',
    body: described(restartRequest, 'Without either, the tasks that run', {}),
    bodyIsOptional: true,
    bodyRefusal: ({ message, hint }) => new Refusal(500, message, hint),
    refusals: () => [refusals.restartOfEndedAllocation()],
    handle(call) {
      restartAllocation(call.cluster, requireAllocation(call), {
        task: call.body.TaskName,
        allTasks: call.body.AllTasks,
      })
      return DONE
    },
  }),
  route({
    ...command,
    url: '/v1/client/allocation/:id/signal',
    name: 'signalAllocation',
    summary: "Signal an allocation's tasks",
    description:
      '`SIGKILL` ends any task, and `SIGINT` and `SIGTERM` one of `raw_exec`. Otherwise only an event is added.',
    body: described(struct('structs.AllocSignalRequest', { Task: string, Signal: string }), 'Without a task, all', {
      Signal: 'SIGHUP',
    }),
    bodyRefusal: (usual) => usual.prefixed('Failed to decode body: '),
    refusals: () => [refusals.noTaskToSignal('web', ['server'])],
    handle(call) {
      signalAllocation(call.cluster, requireAllocation(call), call.body.Task, call.body.Signal)
      return DONE
    },
  }),
]
