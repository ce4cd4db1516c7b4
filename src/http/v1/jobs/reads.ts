import { may } from '../../../domain/acl/caller.ts'
import { jobShape } from '../../../domain/jobs/job.ts'
import { redactJob } from '../../../domain/jobs/redact.ts'
import type { Refusal } from '../../../domain/refusal.ts'
import * as refusals from '../../../domain/refusals/jobs.ts'
import { bool, described, int, list, optional } from '../../../lang/shape/shape.ts'
import { allocationStub, allocationStubShape } from '../../../wire/allocations/allocation.ts'
import { evaluationReply, evaluationShape } from '../../../wire/evaluations/evaluation.ts'
import {
  jobStub,
  jobStubShape,
  jobSummaryReply,
  jobSummaryShape,
  storedSubmissionShape,
  submissionReply,
  type Submission,
} from '../../../wire/jobs/job.ts'
import { inNamespace } from '../../needs.ts'
import { indexHeader } from '../../reply/meta.ts'
import { page, PAGING_QUERY } from '../../request/paging.ts'
import { boolParameter } from '../../request/parameters.ts'
import { route, type RequestContext, type Route } from '../../route.ts'
import { watchList, watchRecord, watchRecordsOfJob } from '../../watch.ts'

const needs = inNamespace('read-job')
const missing = (): Refusal[] => [refusals.jobNotFound('default', 'db')]

function submissionVersion({ query }: RequestContext): number {
  const text = query.get('version') ?? ''
  if (!/^\d+$/.test(text)) throw refusals.badSubmissionVersion()
  return Number(text)
}

export const readRoutes: Route[] = [
  route({
    method: 'GET',
    url: '/v1/jobs',
    name: 'listJobs',
    summary: 'List jobs',
    needs: inNamespace('list-jobs'),
    query: { ...PAGING_QUERY, meta: optional(bool, "`true` adds each job's `Meta`") },
    reply: list(jobStubShape),
    watch: watchList(['job', 'summary']),
    beforeAuth: ({ query }) => boolParameter(query, 'meta'),
    handle(call) {
      const { cluster, caller, namespace, query } = call
      const { jobs, summaries } = cluster.store
      const prefix = query.get('prefix') ?? ''
      const withMeta = boolParameter(query, 'meta')
      return page(call, {
        order: 'namespace',
        ignoresReverse: prefix !== '' && namespace === '*',
        rows: (range) => jobs.page(namespace, prefix, range),
        position: (job) => ({ namespace: job.Namespace, id: job.ID }),
        isVisible: (job) => may(caller, job.Namespace, 'list-jobs'),
        stored: { shape: jobShape, of: redactJob },
        stub: (job) => jobStub(job, summaries.get(job.Namespace, job.ID), withMeta),
      })
    },
  }),
  route({
    method: 'GET',
    url: '/v1/job/:id',
    name: 'readJob',
    summary: 'Read a job',
    description: "The values of `requiredSecrets` in a task's `CSI_SIM` are redacted.",
    needs,
    reply: jobShape,
    refusals: missing,
    watch: watchRecord('job'),
    handle({ cluster, namespace, param }) {
      const job = cluster.store.jobs.get(namespace, param('id'))
      if (!job) throw refusals.jobNotFound(namespace, param('id'))
      return { headers: indexHeader(job.ModifyIndex), body: redactJob(job) }
    },
  }),
  route({
    method: 'GET',
    url: '/v1/job/:id/summary',
    takesAnyMethod: true,
    name: 'readJobSummary',
    summary: "Count a job's allocations by group and status",
    needs,
    reply: jobSummaryShape,
    refusals: missing,
    watch: watchRecord('summary'),
    handle({ cluster, namespace, param }) {
      const summary = cluster.store.summaries.get(namespace, param('id'))
      if (!summary) throw refusals.jobNotFound(namespace, param('id'))
      return { headers: indexHeader(summary.modifyIndex), body: jobSummaryReply(summary) }
    },
  }),
  route({
    method: 'GET',
    url: '/v1/job/:id/allocations',
    name: 'listJobAllocations',
    summary: "List a job's allocations",
    needs,
    reply: list(allocationStubShape),
    watch: watchRecordsOfJob('allocation'),
    handle: ({ cluster, namespace, param }) => ({
      body: cluster.store.allocations.ofJob(namespace, param('id')).map((each) => allocationStub(each)),
    }),
  }),
  route({
    method: 'GET',
    url: '/v1/job/:id/evaluations',
    name: 'listJobEvaluations',
    summary: "List a job's evaluations",
    needs,
    reply: list(evaluationShape),
    watch: watchRecordsOfJob('evaluation'),
    handle: ({ cluster, namespace, param }) => ({
      body: cluster.store.evaluations.ofJob(namespace, param('id')).map((each) => evaluationReply(each)),
    }),
  }),
  route({
    method: 'GET',
    url: '/v1/job/:id/submission',
    name: 'readJobSubmission',
    summary: 'Read the source of a version of a job',
    needs,
    query: { version: described(int, "The job's version", 0) },
    reply: storedSubmissionShape,
    refusals: () => [refusals.badSubmissionVersion(), refusals.jobSourceNotFound()],
    watch: { ...watchRecord('job'), missingHasNoIndex: true },
    beforeAuth: submissionVersion,
    handle(call) {
      const { jobs } = call.cluster.store
      const key = [call.namespace, call.param('id'), submissionVersion(call)] as const
      const [job, submission] = [jobs.version(...key), jobs.submission<Submission>(...key)]
      if (!job || !submission) throw refusals.jobSourceNotFound()
      return { headers: indexHeader(job.JobModifyIndex), body: submissionReply(submission, job) }
    },
  }),
]
