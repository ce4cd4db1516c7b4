import { submitJob } from '../../../cluster/jobs/submit.ts'
import { requireScalable } from '../../../domain/jobs/admit.ts'
import type { Job } from '../../../domain/jobs/job.ts'
import { pluginTasks } from '../../../domain/jobs/plugins.ts'
import { profileOf } from '../../../domain/jobs/simulation.ts'
import { jobWarnings } from '../../../domain/jobs/validate/warnings.ts'
import * as refusals from '../../../domain/refusals/jobs.ts'
import { unknownDriver } from '../../../domain/refusals/plugins.ts'
import { bool, described, int, nullable, struct, uint64, type Of } from '../../../lang/shape/shape.ts'
import { registeredReply, registeredShape, submissionShape } from '../../../wire/jobs/job.ts'
import { all } from '../../needs.ts'
import { withHint } from '../../reply/hint.ts'
import { indexHeader } from '../../reply/meta.ts'
import { PUT_OR_POST, route, type Answer, type RequestContext, type Route } from '../../route.ts'
import {
  canonicalJobOf,
  checkSentJob,
  evalPriorityOf,
  inJobNamespace,
  jobAddressing,
  jobRequestFields,
  sentJob,
} from './sent-job.ts'
import { setbackHeader } from './setback.ts'
import { storageRights } from './storage-rights.ts'

const registerRequest = struct('api.JobRegisterRequest', {
  ...jobRequestFields,
  EnforceIndex: bool,
  EvalPriority: int,
  JobModifyIndex: uint64,
  PreserveCounts: bool,
  PreserveResources: bool,
  Submission: described(nullable(submissionShape), 'The file that the job came from, which is only kept', {
    Format: 'hcl2',
    Source: '# db.nomad.hcl',
  }),
})
type RegisterRequest = Of<typeof registerRequest>
type RegisterCall = RequestContext<RegisterRequest>

const needs = all<RegisterRequest>(
  inJobNamespace('register-job', 'submit-job'),
  storageRights<RegisterRequest>(({ body }) => body.Job, inJobNamespace),
)

function beforeAuth(call: RegisterCall): void {
  const { ID } = sentJob(call)
  if (ID === null) throw refusals.jobIdNotProvided()
  if (call.param('id') !== '' && call.param('id') !== ID) throw refusals.jobIdMismatch()
  evalPriorityOf(call.body.EvalPriority)
  requireScalable(sentJob(call))
  checkSentJob(call)
}

async function handle(call: RegisterCall): Promise<Answer> {
  const { cluster, body } = call
  const job = canonicalJobOf(call)
  const write = submitJob(cluster, job, {
    expectedIndex: body.EnforceIndex ? body.JobModifyIndex : undefined,
    preserveCounts: body.PreserveCounts,
    preserveResources: body.PreserveResources,
    evalPriority: evalPriorityOf(body.EvalPriority),
    submission: body.Submission ?? undefined,
  })
  const headers = { ...indexHeader(write.index), ...(await setbackHeader(cluster, write.evalId, job)) }
  const answer = { headers, body: registeredReply(write, jobWarnings(job)) }
  return undetectedPlugins(call, job).map(unknownDriver).reduce(withHint, answer)
}

function undetectedPlugins({ world: { blueprint } }: RegisterCall, job: Job): string[] {
  if (!blueprint.detectProfiles) return []
  const isReal = (id: string): boolean => blueprint.remotes?.plugins.some((remote) => remote.id === id) ?? false
  const undetected = job.TaskGroups.flatMap(pluginTasks).filter((plugin) => !isReal(plugin.id) && !profileOf(plugin))
  return [...new Set(undetected.map(({ id }) => id))]
}

const registration = {
  method: PUT_OR_POST,
  description:
    'Its allocations are placed, and their volumes claimed, before the reply. No task is ever executed. ' +
    'If the job cannot run, the reply is still 200 and `X-Mock-Hint` says why.',
  needs,
  body: registerRequest,
  addressing: jobAddressing,
  reply: registeredShape,
  refusals: () => [refusals.jobNotSpecified(), refusals.jobIndexConflict(0, 'job already exists')],
  beforeAuth,
  handle,
}

export const registerRoutes: Route[] = [
  route({ ...registration, url: '/v1/jobs', name: 'registerJob', summary: 'Register or update a job' }),
  route({ ...registration, url: '/v1/job/:id', name: 'updateJob', summary: 'Register or update the job with this ID' }),
]
