import { findVersion, revertJob, setStability, type VersionName } from '../../../cluster/jobs/revert.ts'
import { plannedJobIdMismatch } from '../../../domain/refusals/jobs.ts'
import * as refusals from '../../../domain/refusals/versions.ts'
import { bool, counter, described, nullable, string, struct, type StructOf } from '../../../lang/shape/shape.ts'
import { addressingOf, writeRequestFields } from '../../../wire/addressing.ts'
import { registeredReply, registeredShape } from '../../../wire/jobs/job.ts'
import { indexReply, indexShape } from '../../../wire/query-meta.ts'
import { all, inNamespace } from '../../needs.ts'
import { indexHeader, queryHeaders } from '../../reply/meta.ts'
import { PUT_OR_POST, route, type RequestContext, type Route } from '../../route.ts'
import { setbackHeader } from './setback.ts'
import { storageRights } from './storage-rights.ts'

const versionFields = {
  ...writeRequestFields,
  JobID: described(string, 'The same as in the path', 'db'),
  JobVersion: counter,
}
type VersionCall = RequestContext<StructOf<typeof versionFields>>

function versionOf({ namespace, body }: VersionCall): VersionName {
  return { namespace, id: body.JobID, version: body.JobVersion }
}

const onVersion = {
  method: PUT_OR_POST,
  addressing: addressingOf,
  refusals: () => [refusals.jobVersionNotFound('default', 'db', 9)],
  beforeAuth({ body, param }: VersionCall): void {
    if (!body.JobID) throw refusals.versionWithoutJobId()
    if (body.JobID !== param('id')) throw plannedJobIdMismatch()
  },
}

export const revertRoutes: Route[] = [
  route({
    ...onVersion,
    url: '/v1/job/:id/revert',
    name: 'revertJob',
    summary: 'Register an earlier version of a job anew',
    needs: all<VersionCall['body']>(
      inNamespace('revert-job', 'submit-job'),
      storageRights<VersionCall['body']>((call) => findVersion(call.cluster.store, versionOf(call)), inNamespace),
    ),
    body: struct('structs.JobRevertRequest', {
      ...versionFields,
      EnforcePriorVersion: described(nullable(counter), 'The version that the job must have now'),
    }),
    reply: registeredShape,
    async handle(call) {
      const { cluster, caller, body } = call
      const options = { expectedVersion: body.EnforcePriorVersion, accessor: caller.accessor }
      const write = revertJob(cluster, versionOf(call), options)
      const headers = { ...queryHeaders(write.index, false), ...(await setbackHeader(cluster, write.evalId)) }
      return { headers, body: registeredReply(write, '') }
    },
  }),
  route({
    ...onVersion,
    url: '/v1/job/:id/stable',
    name: 'setJobStability',
    summary: 'Mark a version of a job stable or unstable',
    description: 'As on Nomad, an old version that this changes becomes the current job, with no evaluation.',
    needs: inNamespace('stable-job', 'submit-job'),
    body: struct('structs.JobStabilityRequest', { ...versionFields, Stable: bool }),
    reply: indexShape('structs.JobStabilityResponse'),
    handle(call) {
      const index = setStability(call.cluster, versionOf(call), call.body.Stable)
      return { headers: indexHeader(index), body: indexReply(index) }
    },
  }),
]
