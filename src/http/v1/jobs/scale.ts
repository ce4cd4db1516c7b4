import { scaleJob } from '../../../cluster/jobs/scale.ts'
import { requireWellFormed, type ScalingAction } from '../../../domain/jobs/scaling.ts'
import { jobNotFound, namedJobNotFound } from '../../../domain/refusals/jobs.ts'
import * as refusals from '../../../domain/refusals/scaling.ts'
import {
  anything,
  bool,
  described,
  int,
  map,
  nullable,
  string,
  struct,
  uint64,
  type Of,
} from '../../../lang/shape/shape.ts'
import { registeredShape, scaledReply } from '../../../wire/jobs/job.ts'
import { scaleStatusReply, scaleStatusShape } from '../../../wire/jobs/scale.ts'
import { inNamespace } from '../../needs.ts'
import { indexHeader } from '../../reply/meta.ts'
import { PUT_OR_POST, route, type Route } from '../../route.ts'
import { setbackHeader } from './setback.ts'

const scaleRequest = struct('api.ScalingRequest', {
  Count: described(nullable(int), 'Without it, only an event is noted', 1),
  Error: bool,
  JobModifyIndex: described(uint64, 'Unless 0, the JobModifyIndex that the job must have'),
  Message: string,
  Meta: map(anything),
  PolicyOverride: bool,
  Target: described(map(string), 'Names the `Group`', { Group: 'db' }),
})

function actionOf({ Target, Count, Message, Meta, Error }: Of<typeof scaleRequest>): ScalingAction {
  return { group: Target?.Group ?? '', count: Count, message: Message, meta: Meta, isError: Error }
}

export const scaleRoutes: Route[] = [
  route({
    method: PUT_OR_POST,
    url: '/v1/job/:id/scale',
    name: 'scaleJob',
    summary: "Change a group's count",
    needs: inNamespace('scale-job', 'submit-job'),
    body: scaleRequest,
    reply: registeredShape,
    refusals: () => [
      refusals.groupNotNamed(),
      refusals.deploymentUnderWay('ID'),
      namedJobNotFound('default', 'db', 404),
    ],
    beforeAuth({ body, param }) {
      if (body.Target?.Job && body.Target.Job !== param('id')) throw refusals.otherTargetJob()
    },
    async handle({ cluster, namespace, param, body }) {
      if (body.Target?.Namespace && body.Target.Namespace !== namespace) throw refusals.otherTargetNamespace()
      const action = actionOf(body)
      requireWellFormed(action)
      const job = cluster.store.jobs.get(namespace, param('id'))
      if (!job) throw namedJobNotFound(namespace, param('id'), 404)
      const write = scaleJob(cluster, job, action, body.JobModifyIndex)
      const headers = { ...indexHeader(write.index), ...(await setbackHeader(cluster, write.evalId)) }
      return { headers, body: scaledReply(write) }
    },
  }),
  route({
    method: 'GET',
    url: '/v1/job/:id/scale',
    name: 'readJobScale',
    summary: "Read a job's counts and scaling events",
    needs: inNamespace('read-job-scaling', 'read-job'),
    reply: scaleStatusShape,
    refusals: () => [jobNotFound('default', 'db')],
    watch: {
      kind: ['job', 'scaling', 'allocation'],
      concerns: ({ namespace, param }, change) =>
        change.namespace === namespace &&
        (change.kind === 'allocation' ? change.record.jobId : change.id) === param('id'),
    },
    handle({ cluster: { store }, namespace, param }) {
      const job = store.jobs.get(namespace, param('id'))
      if (!job) throw jobNotFound(namespace, param('id'))
      const allocations = store.allocations.wantedOf(namespace, job.ID)
      return {
        body: scaleStatusReply(job, allocations, (group) => store.scalingEvents.ofGroup(namespace, job.ID, group)),
      }
    },
  }),
]
