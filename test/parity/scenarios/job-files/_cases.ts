/** A piece of a job file, alone or with the text of a variable file. */
export type Case = string | [piece: string, variables: string]

export interface Cases {
  read: Case[]
  /** The first mistake that Nomad tells is compared, to the letter and the column. */
  refused?: Case[]
  /** Only the line of the mistake is compared. */
  refusedInOwnWords?: Case[]
}
