import type { Advice } from '../../cluster/diagnosis/advice.ts'
import type { Claim } from '../../domain/claims/claim.ts'
import type { Job } from '../../domain/jobs/job.ts'
import type { VolumeName } from '../../domain/volumes/volume.ts'
import type { Problem } from './shape.ts'

/** A symptom. Those of one cause are folded into one problem. */
export interface Finding {
  problem: Problem
  /** The key of the job, claim or disk that has the symptom. */
  subject: string
  /** The `subject` of the finding that this one follows from. Ignored if there is no such finding. */
  causedBy?: string
  /** Findings with equal keys become one problem. */
  causeKey: string
  /** The cause lies in no job's file, so unrelated jobs can have it in common. */
  isShared?: boolean
}

export const keyOfJob = ({ Namespace, ID }: Job): string => `job ${Namespace} ${ID}`

export const keyOfClaim = ({ namespace, volumeId, nodeId }: Claim): string => `claim ${namespace} ${nodeId} ${volumeId}`

export const keyOfAttachment = ({ namespace, id }: VolumeName): string => `attachment ${namespace} ${id}`

function keyOfCause(cause: NonNullable<Advice['causedBy']>): string {
  if ('job' in cause) return keyOfJob(cause.job)
  return 'claim' in cause ? keyOfClaim(cause.claim) : keyOfAttachment(cause.attached)
}

type Symptom = Pick<Problem, 'kind' | 'id' | 'name' | 'reason' | 'group'>

/** Symptoms with the same `cause` are alike across a job's groups and allocations, and across a parent's children. */
export function findingOfJob(job: Job, symptom: Symptom, advice: Advice, cause = advice.remedy): Finding {
  const { Namespace: namespace, ID, ParentID } = job
  const { kind, id, name, reason, group } = symptom
  const { remedy, about, causedBy, sharedCause } = advice
  return {
    problem: { kind, id, name, namespace, reason, remedy, job: ID, group, ...about },
    subject: keyOfJob(job),
    causeKey: sharedCause ?? JSON.stringify([namespace, ParentID || ID, cause]),
    isShared: sharedCause !== undefined,
    causedBy: causedBy && keyOfCause(causedBy),
  }
}
