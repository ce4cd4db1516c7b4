import type { ClientStatus } from '../allocations/allocation.ts'

/** Ended allocations stay counted after they are collected. */
export type GroupSummary = { group: string; queued: number } & Record<ClientStatus, number>

export interface JobSummary {
  namespace: string
  jobId: string
  groups: GroupSummary[]
  /** How many jobs it has launched or dispatched, by their status. */
  children?: Record<string, number>
  createIndex: number
  modifyIndex: number
}

/** The group's entry in `groups`, which gains an empty one if it has none. */
export function entryFor(groups: GroupSummary[], group: string): GroupSummary {
  const known = groups.find((entry) => entry.group === group)
  if (known) return known
  const entry = { group, queued: 0, pending: 0, running: 0, complete: 0, failed: 0, lost: 0, unknown: 0 }
  groups.push(entry)
  return entry
}
