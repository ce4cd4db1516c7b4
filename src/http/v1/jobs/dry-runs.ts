import { homeOf } from '../../../cluster/jobs/home.ts'
import { dryRun } from '../../../cluster/jobs/submit.ts'
import { DEFAULT_NAMESPACE } from '../../../domain/acl/records.ts'
import { requireReadablePlugins } from '../../../domain/jobs/admit.ts'
import { jobProblems } from '../../../domain/jobs/validate/job.ts'
import { jobWarnings } from '../../../domain/jobs/validate/warnings.ts'
import { jobNotSpecified, plannedJobIdMismatch, plannedJobWithoutId } from '../../../domain/refusals/jobs.ts'
import { bool, struct } from '../../../lang/shape/shape.ts'
import { validationReply, validationShape } from '../../../wire/jobs/job.ts'
import { planReply, planShape } from '../../../wire/jobs/plan.ts'
import { inNamespacesOf } from '../../needs.ts'
import { indexHeader } from '../../reply/meta.ts'
import { PUT_OR_POST, route, type RequestContext, type Route } from '../../route.ts'
import { parseRoute } from './parse.ts'
import {
  canonicalJobOf,
  checkSentJob,
  checkSentSize,
  inJobNamespace,
  jobAddressing,
  jobRequestFields,
  sentJob,
  type JobRequest,
} from './sent-job.ts'

/** Validation alone ignores the namespaces of the query and the body. */
function ownNamespace(call: RequestContext<JobRequest>): string {
  return sentJob(call).Namespace || DEFAULT_NAMESPACE
}

export const dryRunRoutes: Route[] = [
  parseRoute,
  route({
    method: PUT_OR_POST,
    url: '/v1/job/:id/plan',
    name: 'planJob',
    summary: 'Tell what registering a job would do',
    needs: inJobNamespace('plan-job', 'submit-job'),
    body: struct('api.JobPlanRequest', { ...jobRequestFields, Diff: bool }),
    addressing: jobAddressing,
    reply: planShape,
    refusals: () => [jobNotSpecified(), plannedJobIdMismatch()],
    beforeAuth(call) {
      const { ID } = sentJob(call)
      if (ID === null) throw plannedJobWithoutId()
      if (ID !== call.param('id')) throw plannedJobIdMismatch()
      checkSentJob(call)
    },
    handle(call) {
      const body = planReply(dryRun(call.cluster, canonicalJobOf(call)), { withDiff: call.body.Diff })
      return { headers: indexHeader(body.Index), body }
    },
  }),
  route({
    method: PUT_OR_POST,
    url: '/v1/validate/job',
    name: 'validateJob',
    summary: 'Check a job without registering it',
    description: 'An invalid job gets 200, with `Error` and `ValidationErrors` set.',
    needs: inNamespacesOf<JobRequest>((call) => [ownNamespace(call)], 'read-job'),
    body: struct('api.JobValidateRequest', jobRequestFields),
    reply: validationShape,
    refusals: () => [jobNotSpecified()],
    beforeAuth: sentJob,
    handle(call) {
      const canonical = canonicalJobOf(call)
      const job = { ...canonical, Namespace: ownNamespace(call), Region: sentJob(call).Region ?? canonical.Region }
      checkSentSize(call, job)
      requireReadablePlugins(job)
      const problems = jobProblems(job, homeOf(call.cluster.store, job))
      return { body: validationReply(problems, jobWarnings(job)) }
    },
  }),
]
