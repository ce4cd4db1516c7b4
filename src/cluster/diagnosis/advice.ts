// What the emulator says of something that keeps a job or a request from getting on.
import { DEFAULT_NAMESPACE } from '../../domain/acl/records.ts'
import type { Claim } from '../../domain/claims/claim.ts'
import type { Job } from '../../domain/jobs/job.ts'
import type { VolumeName } from '../../domain/volumes/volume.ts'
import { shellWord } from '../../lang/shell.ts'

export interface Advice {
  /** The cause, and what to do about it. */
  remedy: string
  /** The obstacle goes by itself once background work is done, so it is no problem. */
  isUnderWay?: boolean
  /** What the obstacle follows from: another job, a stuck claim, or a leaked attachment of a volume. */
  causedBy?: { job: Job } | { claim: Claim } | { attached: VolumeName }
  /** Names a cause that lies in no job's file, such as a disconnected node. All that wait for it are one problem. */
  sharedCause?: string
  /** Copied into the problem's fields of the same names. */
  about?: { task?: string; volume?: string; plugin?: string; node?: string; field?: string }
}

const SHOWN_ITEMS = 5

/** Such as `a, b and c`. A long list is cut short. */
export function listed(items: Iterable<string>): string {
  const all = [...new Set(items)]
  const shown = all.length > SHOWN_ITEMS + 1 ? [...all.slice(0, SHOWN_ITEMS), `${all.length - SHOWN_ITEMS} more`] : all
  return [shown.slice(0, -1).join(', '), ...shown.slice(-1)].filter(Boolean).join(' and ')
}

export function quoted(items: Iterable<string>): string {
  return listed([...items].map((item) => `"${item}"`))
}

/** A command of Nomad's CLI, ready to be pasted into a shell. */
export function command(verb: string, namespace: string, ...operands: string[]): string {
  const scope = namespace === DEFAULT_NAMESPACE ? [] : ['-namespace', namespace]
  return `\`nomad ${verb} ${[...scope, ...operands].map(shellWord).join(' ')}\``
}

export function jobCommand(verb: string, { Namespace, ID }: Job): string {
  return command(`job ${verb}`, Namespace, ID)
}
