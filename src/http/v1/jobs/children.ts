import { dispatchJob } from '../../../cluster/jobs/dispatch.ts'
import { forceLaunch } from '../../../cluster/jobs/periodic.ts'
import type { Dispatch } from '../../../domain/jobs/children.ts'
import * as refusals from '../../../domain/refusals/children.ts'
import { jobNotFound } from '../../../domain/refusals/jobs.ts'
import { described, string } from '../../../lang/shape/shape.ts'
import { addressingOf } from '../../../wire/addressing.ts'
import * as wire from '../../../wire/jobs/children.ts'
import { inNamespace } from '../../needs.ts'
import { indexHeader } from '../../reply/meta.ts'
import { PUT_OR_POST, route, type Answer, type RequestContext, type Route } from '../../route.ts'
import { setbackHeader } from './setback.ts'

async function dispatch({ cluster, namespace, param, query }: RequestContext, sent: Dispatch): Promise<Answer> {
  const idempotencyToken = query.get('idempotency_token') || sent.idempotencyToken
  const { child, evaluation, index } = dispatchJob(cluster, namespace, param('id'), { ...sent, idempotencyToken })
  const headers = { ...indexHeader(index), ...(await setbackHeader(cluster, evaluation?.id)) }
  return { headers, body: wire.dispatchedReply(child, evaluation, index) }
}

const dispatching = {
  method: PUT_OR_POST,
  needs: inNamespace('dispatch-job'),
  params: { id: described(string, "A parameterized job's ID") },
  query: { idempotency_token: 'A dispatch that repeats it gives the same child, and no evaluation' },
  reply: wire.dispatchedShape,
  refusals: () => [refusals.notParameterized('db'), refusals.metaMissing(['volume'])],
}

export const childRoutes: Route[] = [
  route({
    ...dispatching,
    url: '/v1/job/:id/dispatch',
    name: 'dispatchJob',
    summary: 'Dispatch a parameterized job',
    description: 'The child runs until an exit rule or `POST /_mock/allocations/{id}/exit` ends its tasks.',
    body: described(wire.dispatchRequestShape, 'What the child is given', { Meta: { volume: 'db' } }),
    addressing: addressingOf,
    beforeAuth({ body, param }) {
      if (body.JobID && body.JobID !== param('id')) throw refusals.dispatchedJobIdMismatch()
    },
    handle: (call) => dispatch(call, wire.dispatchOf(call.body)),
  }),
  route<Buffer>({
    ...dispatching,
    url: '/v1/job/:id/dispatch/payload',
    name: 'dispatchJobPayload',
    summary: 'Dispatch a job with the body as its payload',
    takesBytes: true,
    handle: (call) => dispatch(call, { meta: {}, payload: call.body, prefix: '', priority: 0, idempotencyToken: '' }),
  }),
  route({
    method: PUT_OR_POST,
    url: '/v1/job/:id/periodic/force',
    params: { id: described(string, "A periodic job's ID") },
    name: 'forcePeriodicJob',
    summary: 'Launch a periodic job now',
    description: 'It passes over `prohibit_overlap`, and leaves the time of the next launch as it is.',
    needs: inNamespace('force-periodic-job', 'dispatch-job', 'submit-job'),
    reply: wire.launchedShape,
    refusals: () => [refusals.notPeriodic()],
    async handle({ cluster, namespace, param }) {
      const job = cluster.store.jobs.get(namespace, param('id'))
      if (!job) throw jobNotFound(namespace, param('id'), 500)
      const { evaluation, index } = forceLaunch(cluster, job)
      const headers = { ...indexHeader(index), ...(await setbackHeader(cluster, evaluation?.id)) }
      return { headers, body: wire.launchedReply(evaluation, index) }
    },
  }),
]
