import { evaluateJob, stopJob, type StopOptions } from '../../../cluster/jobs/jobs.ts'
import { isParameterized } from '../../../domain/jobs/children.ts'
import * as refusals from '../../../domain/refusals/jobs.ts'
import { bool, described, int, optional, string, struct } from '../../../lang/shape/shape.ts'
import { addressingOf, writeRequestFields } from '../../../wire/addressing.ts'
import { registeredReply, registeredShape, stoppedReply, stoppedShape } from '../../../wire/jobs/job.ts'
import { depending, inNamespace } from '../../needs.ts'
import { indexHeader } from '../../reply/meta.ts'
import { boolParameter, intParameter } from '../../request/parameters.ts'
import { PUT_OR_POST, route, type RequestContext, type Route } from '../../route.ts'
import { evalPriorityOf } from './sent-job.ts'

function stopOptions({ query }: RequestContext): StopOptions {
  const purge = boolParameter(query, 'purge')
  // This changes nothing here, but Nomad refuses a bad value.
  boolParameter(query, 'global')
  // The stray letter is Nomad's.
  const noShutdownDelay = boolParameter(query, 'no_shutdown_delay', '"no_shutdown_delay"q')
  return { purge, noShutdownDelay, evalPriority: evalPriorityOf(intParameter(query, 'eval_priority')) }
}

export const stopAndEvaluateRoutes: Route[] = [
  route({
    method: 'DELETE',
    url: '/v1/job/:id',
    name: 'stopJob',
    summary: 'Stop or purge a job',
    description:
      'Its claims are released once its tasks have ended. A job that does not exist gets 200 with an empty `EvalID`.',
    needs: depending('`submit-job` or `purge-job`; without `purge` also `deregister-job`', (call) =>
      stopOptions(call).purge
        ? inNamespace('purge-job', 'submit-job')
        : inNamespace('deregister-job', 'purge-job', 'submit-job'),
    ),
    query: {
      purge: optional(bool, '`true` also forgets the job'),
      no_shutdown_delay: optional(bool, '`true` skips every `shutdown_delay`, unless the job is purged'),
      eval_priority: optional(int, 'The priority of the evaluation, from 1 to 100'),
    },
    reply: stoppedShape,
    beforeAuth: stopOptions,
    handle(call) {
      if (call.param('id') === '') throw refusals.stoppedJobWithoutId()
      const write = stopJob(call.cluster, call.namespace, call.param('id'), stopOptions(call))
      return { headers: indexHeader(write.index), body: stoppedReply(write) }
    },
  }),
  route({
    method: PUT_OR_POST,
    url: '/v1/job/:id/evaluate',
    name: 'evaluateJob',
    summary: 'Have the scheduler look at a job again',
    needs: inNamespace('evaluate-job', 'submit-job'),
    body: struct('structs.JobEvaluateRequest', {
      ...writeRequestFields,
      JobID: described(string, 'The same as in the path', 'db'),
      EvalOptions: struct('structs.EvalOptions', { ForceReschedule: bool }),
    }),
    bodyIsOptional: true,
    addressing: addressingOf,
    reply: registeredShape,
    refusals: () => [refusals.jobNotFound('default', 'db', 500)],
    beforeAuth({ body, headers, param }) {
      if (!Number(headers['content-length'])) return
      if (!body.JobID) throw refusals.evaluatedJobWithoutId()
      if (body.JobID !== param('id')) throw refusals.evaluatedJobIdMismatch()
    },
    handle({ cluster, namespace, param, body }) {
      const job = cluster.store.jobs.get(namespace, param('id'))
      if (!job) throw refusals.jobNotFound(namespace, param('id'), 500)
      if (job.Periodic) throw refusals.templateJobEvaluated('periodic')
      if (isParameterized(job)) throw refusals.templateJobEvaluated('parameterized')
      const write = evaluateJob(cluster, job, { forceReschedule: body.EvalOptions.ForceReschedule })
      return { headers: indexHeader(write.index), body: registeredReply(write, '') }
    },
  }),
]
