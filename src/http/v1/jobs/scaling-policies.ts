import { may } from '../../../domain/acl/caller.ts'
import { ALL_NAMESPACES } from '../../../domain/acl/rights.ts'
import { scalingPolicy } from '../../../domain/jobs/blocks/scaling.ts'
import { policyNotFound } from '../../../domain/refusals/scaling.ts'
import { list } from '../../../lang/shape/shape.ts'
import { policyStub, policyStubShape } from '../../../wire/jobs/scale.ts'
import { depending, inNamespace, toShowAnything, type Need } from '../../needs.ts'
import { indexHeader, withIndexOf } from '../../reply/meta.ts'
import { route, type RequestContext, type Route } from '../../route.ts'
import { watchList, watchRecord } from '../../watch.ts'

type Right = 'list-scaling-policies' | 'read-scaling-policy'

function readsAllJobs({ caller }: RequestContext, namespace: string): boolean {
  return may(caller, namespace, 'list-jobs') && may(caller, namespace, 'read-job')
}

function maySee(call: RequestContext, namespace: string, right: Right): boolean {
  return may(call.caller, namespace, right) || readsAllJobs(call, namespace)
}

function needOf(right: Right): Need {
  return depending(`\`${right}\`, or both \`list-jobs\` and \`read-job\``, (call) => {
    if (call.namespace === ALL_NAMESPACES) return toShowAnything(inNamespace(right))
    return readsAllJobs(call, call.namespace) ? inNamespace(right, 'read-job') : inNamespace(right)
  })
}

export const scalingPolicyRoutes: Route[] = [
  route({
    method: 'GET',
    url: '/v1/scaling/policies',
    name: 'listScalingPolicies',
    summary: "List the groups' scaling policies",
    needs: needOf('list-scaling-policies'),
    query: {
      prefix: 'Of the ID',
      job: "A job's ID; passed over with `namespace=*`",
      type: 'A prefix of the type; with `job`, the whole type',
    },
    reply: list(policyStubShape),
    watch: watchList('scalingPolicy'),
    handle(call) {
      const { namespace, query } = call
      const { scalingPolicies } = call.cluster.store
      const job = namespace === ALL_NAMESPACES ? null : query.get('job')
      const policies = job
        ? scalingPolicies.ofJob(namespace, job)
        : scalingPolicies.list(namespace, query.get('prefix') ?? '')
      const type = query.get('type') ?? ''
      const shown = policies.filter(
        ({ Type, Target }) =>
          (job && type ? Type === type : Type.startsWith(type)) &&
          maySee(call, Target.Namespace, 'list-scaling-policies'),
      )
      return withIndexOf('scalingPolicy', call, { body: shown.map(policyStub) })
    },
  }),
  route({
    method: 'GET',
    url: '/v1/scaling/policy/:id',
    name: 'readScalingPolicy',
    summary: 'Read a scaling policy',
    needs: needOf('read-scaling-policy'),
    reply: scalingPolicy,
    refusals: () => [policyNotFound()],
    watch: watchRecord('scalingPolicy'),
    handle(call) {
      const policy = call.cluster.store.scalingPolicies.get(call.param('id'))
      if (!policy || !maySee(call, policy.Target.Namespace, 'read-scaling-policy')) throw policyNotFound()
      return { headers: indexHeader(policy.ModifyIndex), body: policy }
    },
  }),
]
