import type { Advice } from '../../cluster/diagnosis/advice.ts'
import type { Claim } from '../../domain/claims/claim.ts'
import type { Job } from '../../domain/jobs/job.ts'
import type { VolumeName } from '../../domain/volumes/volume.ts'
import type { Problem } from './shape.ts'

/** A symptom. Those of one cause are folded into one problem. */
export interface Finding {
  problem: Problem
  /** The job, claim or disk that has it, which others name as their cause. */
  source: string
  /** The source of another finding that it follows from, if there is such a one. */
  causedBy?: string
  /** The same for all that have the same cause. */
  likeness: string
  /** The cause lies in no job's file, so unrelated jobs can have it in common. */
  isShared?: boolean
}

export const sourceOfJob = ({ Namespace, ID }: Job): string => `job ${Namespace} ${ID}`

export const sourceOfClaim = ({ namespace, volumeId, nodeId }: Claim): string =>
  `claim ${namespace} ${nodeId} ${volumeId}`

export const sourceOfAttachment = ({ namespace, id }: VolumeName): string => `attachment ${namespace} ${id}`

function sourceOf(cause: NonNullable<Advice['causedBy']>): string {
  if ('job' in cause) return sourceOfJob(cause.job)
  return 'claim' in cause ? sourceOfClaim(cause.claim) : sourceOfAttachment(cause.attached)
}

type Symptom = Pick<Problem, 'kind' | 'id' | 'name' | 'reason' | 'group'>

/** Symptoms with the same `cause` are alike across a job's groups and allocations, and across a parent's children. */
export function findingOfJob(job: Job, symptom: Symptom, advice: Advice, cause = advice.remedy): Finding {
  const { Namespace: namespace, ID, ParentID } = job
  const { kind, id, name, reason, group } = symptom
  const { remedy, about, causedBy, sharedCause } = advice
  return {
    problem: { kind, id, name, namespace, reason, remedy, job: ID, group, ...about },
    source: sourceOfJob(job),
    likeness: sharedCause ?? JSON.stringify([namespace, ParentID || ID, cause]),
    isShared: sharedCause !== undefined,
    causedBy: causedBy && sourceOf(causedBy),
  }
}
