import { evaluationHint } from '../../cluster/diagnosis/placement.ts'
import { relatedEvaluations } from '../../cluster/evaluations/queue.ts'
import { may } from '../../domain/acl/caller.ts'
import type { Evaluation } from '../../domain/evaluations/evaluation.ts'
import { asRefusal, type Refusal } from '../../domain/refusal.ts'
import { evaluationNotFound, filterWithOthers } from '../../domain/refusals/evaluations.ts'
import { invalidMethod, notEmulated } from '../../domain/refusals/http.ts'
import { uuidOf } from '../../domain/uuids.ts'
import { bool, list, optional } from '../../lang/shape/shape.ts'
import { allocationStub, allocationStubShape } from '../../wire/allocations/allocation.ts'
import {
  evaluationCountReply,
  evaluationCountShape,
  evaluationReply,
  evaluationShape,
  storedEvaluationShape,
} from '../../wire/evaluations/evaluation.ts'
import { inNamespace, inNamespacesOf } from '../needs.ts'
import { hintHeader } from '../reply/hint.ts'
import { indexHeader, withQueryHeaders } from '../reply/meta.ts'
import { page, PAGING_QUERY, uuidPrefixOf, type Listing } from '../request/paging.ts'
import { route, type RequestContext, type Resource } from '../route.ts'
import { watchList, watchRecord } from '../watch.ts'

/** In the request's namespace, and in the evaluation's own. */
const READS_EVALUATION = inNamespacesOf(
  ({ namespace, cluster, param }) => [
    namespace,
    cluster.store.evaluations.get(param('id').toLowerCase())?.namespace ?? namespace,
  ],
  'read-job',
)

const listEvaluations = route({
  method: 'GET',
  url: '/v1/evaluations',
  name: 'listEvaluations',
  summary: 'List evaluations',
  needs: inNamespace('read-job'),
  query: { ...PAGING_QUERY, job: 'Only those of this job', status: 'Only those with this status, such as `blocked`' },
  reply: list(evaluationShape),
  refusals: () => [filterWithOthers()],
  watch: watchList('evaluation'),
  handle(call) {
    const [job, status] = [call.query.get('job'), call.query.get('status')]
    if (call.query.get('filter') && (job || status)) throw filterWithOthers()
    const isWanted = (row: Evaluation): boolean => (!job || row.jobId === job) && (!status || row.status === status)
    return page(call, listing(call, isWanted))
  },
})

const count = route({
  method: 'GET',
  url: '/v1/evaluations/count',
  name: 'countEvaluations',
  summary: 'Count evaluations',
  needs: inNamespace('read-job'),
  query: { prefix: PAGING_QUERY.prefix, filter: PAGING_QUERY.filter },
  reply: evaluationCountShape,
  watch: watchList('evaluation'),
  handle(call) {
    const query = new URLSearchParams({ filter: call.query.get('filter') ?? '' })
    const matches = page({ query }, { ...listing(call), stub: () => null }).body as null[]
    return withQueryHeaders(evaluationCountReply(matches.length, call.cluster.store.ledger.indexOf('evaluation')))
  },
})

const read = route({
  method: 'GET',
  url: '/v1/evaluation/:id',
  name: 'readEvaluation',
  summary: 'Read an evaluation',
  description: '`FailedTGAllocs` says why allocations found no node, and `X-Mock-Hint` what to do about it.',
  needs: READS_EVALUATION,
  query: { related: optional(bool, '`true` adds the evaluations before and after it') },
  reply: evaluationShape,
  refusals: () => [evaluationNotFound()],
  watch: watchRecord('evaluation'),
  handle({ cluster, param, query }) {
    const { store } = cluster
    const evaluation = store.evaluations.get(idOf(param('id'), (text) => `failed to lookup eval: ${text}`))
    if (!evaluation) throw evaluationNotFound()
    const related = query.get('related') === 'true' ? relatedEvaluations(store, evaluation) : []
    const body = evaluationReply(evaluation, related)
    return {
      body,
      headers: { ...indexHeader(evaluation.modifyIndex), ...hintHeader(evaluationHint(cluster, evaluation)) },
    }
  },
})

const listAllocations = route({
  method: 'GET',
  url: '/v1/evaluation/:id/allocations',
  name: 'listEvaluationAllocations',
  summary: 'List the allocations that an evaluation placed or updated',
  needs: READS_EVALUATION,
  reply: list(allocationStubShape),
  watch: {
    kind: 'allocation',
    concerns: ({ param }, change, foundNothing) =>
      foundNothing || (change.kind === 'allocation' && change.record.evalId === param('id')),
  },
  handle({ cluster: { store }, param }) {
    const evaluation = store.evaluations.get(idOf(param('id'), (text) => text.replace('eval lookup failed: ', '')))
    const ofJob = evaluation ? store.allocations.ofJob(evaluation.namespace, evaluation.jobId) : []
    return { body: ofJob.filter(({ evalId }) => evalId === evaluation?.id).map(allocationStub) }
  },
})

export const evaluations: Resource = {
  name: 'Evaluations',
  description: "The scheduler's runs. A job that cannot be placed leaves a blocked one, with the reason.",
  routes: [listEvaluations, count, read, listAllocations],
  unmatched: {
    '/v1/evaluations': (method, rest) =>
      method === 'DELETE' && !rest ? notEmulated('deleting evaluations') : undefined,
    '/v1/evaluation/': (method, rest) => (method === 'GET' ? malformed(rest) : invalidMethod(['GET'])),
  },
}

function listing(call: RequestContext, isWanted = (_row: Evaluation): boolean => true): Listing<Evaluation> {
  const { prefix, order } = uuidPrefixOf(call, 'eval')
  return {
    order,
    rows: (range) => call.cluster.store.evaluations.page(call.namespace, prefix, range),
    position: (evaluation) => evaluation,
    isVisible: (evaluation) => isWanted(evaluation) && may(call.caller, evaluation.namespace, 'read-job'),
    stored: { shape: storedEvaluationShape, of: evaluationReply },
    stub: evaluationReply,
  }
}

/** Each route puts its own words around the complaint that an ID is no UUID. */
function idOf(text: string, reword: (complaint: string) => string): string {
  try {
    return uuidOf('eval', text)
  } catch (error) {
    throw asRefusal(error).reworded(reword)
  }
}

/** Nomad takes all the rest of an unknown path for the ID. */
function malformed(rest: string): Refusal {
  try {
    uuidOf('eval', rest)
    return evaluationNotFound()
  } catch (error) {
    return asRefusal(error).prefixed('failed to lookup eval: ')
  }
}
