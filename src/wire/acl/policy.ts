import type { Draft, Policy } from '../../domain/acl/records.ts'
import { rulesShape, type Rules } from '../../domain/acl/rules.ts'
import { described, nullable, string, struct, type Of } from '../../lang/shape/shape.ts'
import { inKeyOrder, stampFields, stampOf } from './stamp.ts'

const summaryFields = {
  Name: described(string, 'Up to 128 letters, digits and hyphens', 'storage'),
  Description: string,
  JobACL: nullable(struct('structs.JobACL', { Namespace: string, JobID: string, Group: string, Task: string })),
}
const rulesField = { Rules: described(string, 'HCL or JSON', 'plugin { policy = "read" }') }

export const policyRequestShape = struct('structs.ACLPolicy', { ...summaryFields, ...rulesField })
export const policyStubShape = struct('structs.ACLPolicyListStub', { ...summaryFields, ...stampFields })
export const policyShape = struct('structs.ACLPolicy', {
  ...policyStubShape.fields,
  ...rulesField,
  RulesJSON: rulesShape,
})

export function policyDraftOf({ Name, Description, Rules, JobACL }: Of<typeof policyRequestShape>): Draft<Policy> {
  const workload = JobACL && {
    namespace: JobACL.Namespace,
    jobId: JobACL.JobID,
    group: JobACL.Group,
    task: JobACL.Task,
  }
  return { name: Name, description: Description, rules: Rules, workload }
}

export function policyStub(policy: Policy): Of<typeof policyStubShape> {
  const { name, description, rules, workload } = policy
  const { namespace = '', jobId = '', group = '', task = '' } = workload ?? {}
  return inKeyOrder({
    Name: name,
    Description: description,
    JobACL: workload && { Group: group, JobID: jobId, Namespace: namespace, Task: task },
    ...stampOf(policy, [name, description, rules, namespace, jobId, group, task]),
  })
}

export function policyReply(policy: Policy, parsed: Rules): Of<typeof policyShape> {
  return { ...policyStub(policy), Rules: policy.rules, RulesJSON: parsed }
}
