// A history is a list of generated operations. Each file in sets/ says how to make and perform those of one subject.
import type { Arbitrary } from 'fast-check'
import type { Session } from '../../parity/harness/session.ts'
import type { Needs } from '../../parity/harness/target.ts'

/** One server's side of one history. */
export interface Player {
  /** Every step and note that is made through it is compared with the other server's, as in a scenario. */
  nomad: Session
  /** A name that no other history has, for a namespace or a prefix. */
  scope: string
  /** For what the server makes up, such as IDs, where a later operation needs it. */
  memory: Map<string, any>
}

export interface OperationSet<Operation = any> {
  needs: Needs
  /** Operations in one history. */
  length: number
  /** Histories that are played side by side, for a set that mostly waits and whose histories share nothing. */
  atOnce?: number
  /** Plain data, to be printed. Shrinking leaves operations out, and then the members of their `body` and `headers`. */
  operation: Arbitrary<Operation>
  begin?(player: Player): Promise<void>
  /** It must cope with whatever came before, or did not. */
  perform(player: Player, operation: Operation): Promise<void>
  /** Removes whatever the next history could meet. */
  end?(player: Player): Promise<void>
}

/** The default export of each file in sets/. */
export function operationSet<Operation>(set: OperationSet<Operation>): OperationSet<Operation> {
  return set
}
