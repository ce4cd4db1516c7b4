import { addExitRule, listExitRules, removeExitRules } from '../../cluster/allocations/exit-rules.ts'
import { exitAllocation } from '../../cluster/allocations/exits.ts'
import { exitRuleShape, exitShape } from '../../domain/allocations/exit-rule.ts'
import { allocationNotFound } from '../../domain/refusals/allocations.ts'
import { noSuch, tooMany } from '../../domain/refusals/control.ts'
import { nothingToEnd, taskStanding } from '../../domain/refusals/tasks.ts'
import { LIMITS } from '../../lang/limits.ts'
import { described, list, object, string } from '../../lang/shape/shape.ts'
import { management } from '../needs.ts'
import { hintHeader } from '../reply/hint.ts'
import { route, type Resource } from '../route.ts'

const url = '/_mock/exits'

export const exitControls: Resource = {
  name: 'Control: exits',
  description: 'A task runs until it is told to end: now, or by a rule. From there on, Nomad is followed.',
  routes: [
    route({
      method: 'POST',
      url: '/_mock/allocations/:id/exit',
      name: 'exitAllocation',
      summary: "End an allocation's tasks now",
      description: "A batch job's task that exits with 0 is done. Any other restarts or fails, by its `restart` block.",
      needs: management,
      body: described(exitShape, 'Which tasks, and how', { code: 1 }),
      reply: object({ status: described(string, "The allocation's `ClientStatus` afterwards") }),
      refusals: () => [allocationNotFound(), nothingToEnd([], undefined)],
      async handle({ cluster, param, body }) {
        const { allocations } = cluster.store
        const allocation = allocations.get(param('id'))
        if (!allocation) throw allocationNotFound()
        exitAllocation(cluster, allocation, body)
        await cluster.backgroundWork()
        const { clientStatus, tasks, hint } = allocations.get(allocation.id) ?? allocation
        const restarting = tasks.find(({ restartAt }) => restartAt !== undefined)
        return { headers: hintHeader(restarting ? taskStanding(restarting) : hint), body: { status: clientStatus } }
      },
    }),
    route({
      method: 'POST',
      url,
      name: 'addExitRule',
      summary: 'Add an exit rule',
      description: 'Tasks that start or restart from now on end so. Of the rules that apply, the oldest counts.',
      needs: management,
      body: described(exitRuleShape, 'The rule', { job: 'backup', after: '90s' }),
      reply: object({ id: string }),
      replyStatus: 201,
      refusals: () => [tooMany('exit rules', LIMITS.controls)],
      handle: ({ cluster, body }) => ({ status: 201, body: { id: addExitRule(cluster, body).id } }),
    }),
    route({
      method: 'GET',
      url,
      name: 'listExitRules',
      summary: 'List the exit rules',
      needs: management,
      reply: list(object({ id: string, ...exitRuleShape.fields }, 'ExitRule')),
      handle: ({ cluster }) => ({ body: listExitRules(cluster) }),
    }),
    route({
      method: 'DELETE',
      url,
      name: 'clearExitRules',
      summary: 'Remove all exit rules',
      needs: management,
      reply: object({}),
      handle({ cluster }) {
        removeExitRules(cluster)
        return { body: {} }
      },
    }),
    route({
      method: 'DELETE',
      url: `${url}/:id`,
      name: 'removeExitRule',
      summary: 'Remove an exit rule',
      description: 'A task that has started keeps the end that it was given.',
      needs: management,
      reply: object({}),
      refusals: () => [noSuch('exit rule', 'exit-9', ['exit-1'])],
      handle({ cluster, param }) {
        removeExitRules(cluster, param('id'))
        return { body: {} }
      },
    }),
  ],
}
