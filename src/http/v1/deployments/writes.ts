import * as actions from '../../../cluster/deployments/actions.ts'
import type { DeploymentWrite } from '../../../domain/deployments/deployment.ts'
import * as refusals from '../../../domain/refusals/deployments.ts'
import { uuidOf } from '../../../domain/uuids.ts'
import { goQuote } from '../../../lang/go-text.ts'
import { bool, described, slice, string, struct, type StructOf } from '../../../lang/shape/shape.ts'
import { addressingOf, writeRequestFields } from '../../../wire/addressing.ts'
import { deploymentWriteReply, deploymentWriteShape } from '../../../wire/deployments/deployment.ts'
import { indexHeader } from '../../reply/meta.ts'
import { PUT_OR_POST, route, type Answer, type RequestContext, type Route } from '../../route.ts'
import { inItsNamespace, requireDeployment } from './id.ts'

const requestFields = { ...writeRequestFields, DeploymentID: described(string, 'The same as in the path') }

function requireSameId({ body, param }: RequestContext<StructOf<typeof requestFields>>): void {
  if (!body.DeploymentID) throw refusals.noIdInBody()
  if (body.DeploymentID !== param('id')) throw refusals.otherIdInBody()
}

function answer(write: DeploymentWrite): Answer {
  return { headers: indexHeader(write.index), body: deploymentWriteReply(write) }
}

const write = { method: PUT_OR_POST, reply: deploymentWriteShape }
const writeWithBody = { ...write, addressing: addressingOf, beforeAuth: requireSameId }
const typicalRefusals = (action: string) => () => [
  refusals.deploymentNotFound(500),
  refusals.deploymentOver(action, { status: 'successful' }),
]

export const writeRoutes: Route[] = [
  route({
    ...writeWithBody,
    url: '/v1/deployment/promote/:id',
    name: 'promoteDeployment',
    summary: "Promote a deployment's canaries",
    needs: inItsNamespace('promote-deployment', 'submit-job'),
    body: struct('structs.DeploymentPromoteRequest', { ...requestFields, All: bool, Groups: slice(string) }),
    refusals: typicalRefusals('promote'),
    handle(call) {
      const { All, Groups } = call.body
      const named = new Set(Groups)
      const deployment = requireDeployment(call, 500)
      return answer(actions.promoteDeployment(call.cluster, deployment, ({ name }) => All || named.has(name)))
    },
  }),
  route({
    ...write,
    url: '/v1/deployment/fail/:id',
    name: 'failDeployment',
    summary: 'Fail a deployment',
    description: 'With `auto_revert`, the job goes back to its latest stable version.',
    needs: inItsNamespace('fail-deployment', 'submit-job'),
    refusals: typicalRefusals('fail'),
    handle: (call) => answer(actions.failDeployment(call.cluster, requireDeployment(call, 500))),
  }),
  route({
    ...writeWithBody,
    url: '/v1/deployment/pause/:id',
    name: 'pauseDeployment',
    summary: 'Pause or resume a deployment',
    needs: inItsNamespace('pause-deployment', 'submit-job'),
    body: struct('structs.DeploymentPauseRequest', { ...requestFields, Pause: bool }),
    refusals: typicalRefusals('pause'),
    handle: (call) => answer(actions.pauseDeployment(call.cluster, requireDeployment(call, 500), call.body.Pause)),
  }),
  route({
    ...writeWithBody,
    url: '/v1/deployment/allocation-health/:id',
    name: 'setDeploymentHealth',
    summary: "Set the health of a deployment's allocations",
    description: 'An unhealthy one fails the deployment.',
    needs: inItsNamespace('set-alloc-health-deployment', 'submit-job'),
    body: struct('structs.DeploymentAllocHealthRequest', {
      ...requestFields,
      HealthyAllocationIDs: slice(string),
      UnhealthyAllocationIDs: slice(string),
    }),
    refusals: () => [refusals.noHealthGiven(), refusals.deploymentNotFound(500)],
    beforeAuth(call) {
      requireSameId(call)
      const { HealthyAllocationIDs: healthy, UnhealthyAllocationIDs: unhealthy } = call.body
      if (!healthy?.length && !unhealthy?.length && !call.caller.problem) throw refusals.noHealthGiven()
    },
    handle(call) {
      const deployment = requireDeployment(call, 500)
      actions.requireActive(deployment, 'set health of allocations for a')
      const marked = (ids: string[] | null, healthy: boolean): [string, boolean][] =>
        (ids ?? []).map((id) => [uuidOf(`alloc ${goQuote(id)}`, id), healthy])
      const { HealthyAllocationIDs, UnhealthyAllocationIDs } = call.body
      const health = new Map([...marked(HealthyAllocationIDs, true), ...marked(UnhealthyAllocationIDs, false)])
      return answer(actions.setHealth(call.cluster, deployment, health))
    },
  }),
  route({
    ...writeWithBody,
    url: '/v1/deployment/unblock/:id',
    name: 'unblockDeployment',
    summary: 'Unblock a deployment',
    description: 'Only a deployment across regions is ever blocked, so this changes nothing.',
    needs: inItsNamespace('unblock-deployment', 'submit-job'),
    body: struct('structs.DeploymentUnblockRequest', requestFields),
    refusals: typicalRefusals('unblock'),
    handle(call) {
      actions.requireActive(requireDeployment(call, 500), 'unblock')
      return answer({ evalId: '', index: 0 })
    },
  }),
]
