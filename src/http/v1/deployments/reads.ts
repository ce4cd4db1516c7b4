import { deploymentHint } from '../../../cluster/deployments/hints.ts'
import { may } from '../../../domain/acl/caller.ts'
import type { Deployment } from '../../../domain/deployments/deployment.ts'
import { asRefusal } from '../../../domain/refusal.ts'
import { deploymentNotFound } from '../../../domain/refusals/deployments.ts'
import { uuidOf } from '../../../domain/uuids.ts'
import { compareBytes } from '../../../lang/go-text.ts'
import { list, nullable } from '../../../lang/shape/shape.ts'
import { allocationStub, allocationStubShape } from '../../../wire/allocations/allocation.ts'
import { deploymentReply, deploymentShape } from '../../../wire/deployments/deployment.ts'
import { inNamespace } from '../../needs.ts'
import { hintHeader } from '../../reply/hint.ts'
import { indexHeader } from '../../reply/meta.ts'
import { page, PAGING_QUERY, uuidPrefixOf } from '../../request/paging.ts'
import { route, type RequestContext, type Route } from '../../route.ts'
import { watchList, watchRecord, watchRecordsOfJob } from '../../watch.ts'
import { requireDeployment } from './id.ts'

const SAYS_WHY = 'If it is stuck or has failed, `X-Mock-Hint` says why.'

export const readRoutes: Route[] = [
  route({
    method: 'GET',
    url: '/v1/deployments',
    name: 'listDeployments',
    summary: 'List deployments',
    needs: inNamespace('read-job'),
    query: PAGING_QUERY,
    reply: list(deploymentShape),
    watch: watchList('deployment'),
    handle(call) {
      const { prefix, order } = withoutNoun(() => uuidPrefixOf(call, 'deployment'))
      return page(call, {
        order,
        rows: (range) => call.cluster.store.deployments.page(call.namespace, prefix, range),
        position: (deployment) => deployment,
        isVisible: ({ namespace }) => may(call.caller, namespace, 'read-job'),
        stored: { shape: deploymentShape, of: deploymentReply },
        stub: deploymentReply,
      })
    },
  }),
  route({
    method: 'GET',
    url: '/v1/deployment/:id',
    name: 'readDeployment',
    summary: 'Read a deployment',
    description: SAYS_WHY,
    needs: inNamespace('read-job'),
    reply: deploymentShape,
    refusals: () => [deploymentNotFound()],
    watch: watchRecord('deployment'),
    handle(call) {
      const deployment = requireDeployment(call, 404)
      if (!may(call.caller, deployment.namespace, 'read-job')) throw deploymentNotFound()
      const headers = { ...indexHeader(deployment.modifyIndex), ...hintOf(call, deployment) }
      return { headers, body: deploymentReply(deployment) }
    },
  }),
  route({
    method: 'GET',
    url: '/v1/deployment/allocations/:id',
    name: 'listDeploymentAllocations',
    summary: "List a deployment's allocations",
    needs: inNamespace('read-job'),
    reply: list(allocationStubShape),
    watch: {
      kind: 'allocation',
      concerns: ({ param }, change, foundNothing) =>
        foundNothing || (change.kind === 'allocation' && change.record.deploymentId === param('id')),
    },
    handle({ cluster: { store }, caller, param }) {
      const deployment = store.deployments.get(withoutNoun(() => uuidOf('deployment', param('id'))))
      const isVisible = deployment && may(caller, deployment.namespace, 'read-job')
      return { body: isVisible ? store.allocations.ofDeployment(deployment).map(allocationStub) : [] }
    },
  }),
  route({
    method: 'GET',
    url: '/v1/job/:id/deployments',
    name: 'listJobDeployments',
    summary: "List a job's deployments",
    needs: inNamespace('read-job'),
    reply: list(deploymentShape),
    watch: watchRecordsOfJob('deployment'),
    handle({ cluster, namespace, param }) {
      const deployments = cluster.store.deployments.ofJob(namespace, param('id'))
      return { body: deployments.sort((a, b) => compareBytes(a.id, b.id)).map(deploymentReply) }
    },
  }),
  route({
    method: 'GET',
    url: '/v1/job/:id/deployment',
    name: 'readLatestDeployment',
    summary: "Read a job's latest deployment",
    description: `\`null\` if it has none. ${SAYS_WHY}`,
    needs: inNamespace('read-job'),
    reply: nullable(deploymentShape),
    watch: watchRecordsOfJob('deployment'),
    handle(call) {
      const deployment = call.cluster.store.deployments.latestOf(call.namespace, call.param('id'))
      return deployment ? { headers: hintOf(call, deployment), body: deploymentReply(deployment) } : { body: null }
    },
  }),
]

function hintOf({ cluster }: RequestContext, deployment: Deployment): Record<string, string> {
  return hintHeader(deploymentHint(cluster, deployment))
}

/** On lists, Nomad does not say what it was that it failed to look up. */
function withoutNoun<T>(parse: () => T): T {
  try {
    return parse()
  } catch (error) {
    throw asRefusal(error).reworded((message) => message.replace('deployment lookup failed: ', ''))
  }
}
