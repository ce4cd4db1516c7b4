// What the routes that take a job in their body have in common.
import { checkJobLimits } from '../../../cluster/jobs/limits.ts'
import { homeOf } from '../../../cluster/jobs/home.ts'
import type { Capability } from '../../../domain/acl/capabilities.ts'
import { DEFAULT_NAMESPACE } from '../../../domain/acl/records.ts'
import { requireValidJob } from '../../../domain/jobs/admit.ts'
import { canonicalJob } from '../../../domain/jobs/canonical.ts'
import { submittedJob, type Job, type SubmittedJob } from '../../../domain/jobs/job.ts'
import { exceedsMaxCount } from '../../../domain/jobs/validate/job.ts'
import { noPathToRegion } from '../../../domain/refusals/http.ts'
import { badEvalPriority, jobNotSpecified, regionOnlyInBody } from '../../../domain/refusals/jobs.ts'
import { HOME_REGION } from '../../../domain/region.ts'
import { described, nullable, string, type StructOf } from '../../../lang/shape/shape.ts'
import { tokenField, type Addressing } from '../../../wire/addressing.ts'
import { inNamespacesOf, type Need } from '../../needs.ts'
import type { RequestContext } from '../../route.ts'

const EXAMPLE = {
  ID: 'db',
  TaskGroups: [
    {
      Name: 'db',
      Volumes: {
        data: { Type: 'csi', Source: 'db', AccessMode: 'single-node-writer', AttachmentMode: 'file-system' },
      },
      Tasks: [{ Name: 'server', Driver: 'docker', VolumeMounts: [{ Volume: 'data', Destination: '/data' }] }],
    },
  ],
}

export const jobRequestFields = {
  Job: described(nullable(submittedJob), 'As `nomad job run -output` prints it', EXAMPLE),
  Namespace: string,
  Region: string,
  SecretID: tokenField,
}
export type JobRequest = StructOf<typeof jobRequestFields>

export const jobAddressing = ({ SecretID }: JobRequest): Addressing => ({ token: SecretID })

export function sentJob({ body }: RequestContext<JobRequest>): SubmittedJob {
  if (!body.Job) throw jobNotSpecified()
  return body.Job
}

/** The query's namespace wins over the body's, and that over the job's own. */
function namespaceOf({ query, body }: RequestContext<JobRequest>): string {
  return query.get('namespace') || body.Namespace || body.Job?.Namespace || DEFAULT_NAMESPACE
}

export function inJobNamespace(...anyOf: Capability[]): Need<JobRequest> {
  return inNamespacesOf((call) => [namespaceOf(call)], ...anyOf)
}

export function canonicalJobOf(call: RequestContext<JobRequest>): Job {
  const { cluster, caller } = call
  const job = canonicalJob(sentJob(call), { namespace: namespaceOf(call), region: cluster.region })
  return { ...job, NomadTokenID: caller.accessor }
}

/** Nomad tells what is wrong with a job before it looks at the token's rights, but not to a bad token. */
export function checkSentJob(call: RequestContext<JobRequest>): void {
  requireOwnRegion(call)
  if (call.caller.problem) return
  const job = canonicalJobOf(call)
  checkSentSize(call, job)
  requireValidJob(job, homeOf(call.cluster.store, job))
}

/** A job that is past Nomad's own limit on counts is left for validation to refuse, in Nomad's words. */
export function checkSentSize({ cluster }: RequestContext<JobRequest>, job: Job): void {
  const TaskGroups = exceedsMaxCount(job) ? job.TaskGroups.map((group) => ({ ...group, Count: 0 })) : job.TaskGroups
  checkJobLimits(cluster.store, { ...job, TaskGroups })
}

function requireOwnRegion({ query, body, regions }: RequestContext<JobRequest>): void {
  const asked = query.get('region') || body.Region || body.Job?.Region || HOME_REGION
  // A multiregion job that leaves this region out goes to the first of its own.
  const listed = body.Job?.Multiregion?.Regions?.map(({ Name }) => Name) ?? []
  const region = listed.includes(asked) ? asked : listed[0] || asked
  if (!regions.find(region)) throw noPathToRegion(region, regions.names())
  if (!query.get('region') && region !== HOME_REGION) throw regionOnlyInBody(region)
}

/** Without one, or with 0, an evaluation has its job's priority. */
export function evalPriorityOf(given: number | undefined): number | undefined {
  if (given && (given < 1 || given > 100)) throw badEvalPriority()
  return given || undefined
}
