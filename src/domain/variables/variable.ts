import type { Indexed } from '../acl/records.ts'
import type { Secrets } from '../secrets.ts'

export type Items = Readonly<Record<string, string>>

export interface VariableName {
  namespace: string
  path: string
}

/** Whoever knows a lock's ID holds it, so no hint or log names one. Durations are in nanoseconds. */
export interface Lock {
  id: string
  ttl: number
  delay: number
  /** The delay that it was first acquired with. Later writes change only the one that replies show. */
  firstDelay?: number
}

export interface VariableMetadata extends VariableName, Indexed {
  lock: Lock | null
  createTime: number
  modifyTime: number
}

export interface Variable extends VariableMetadata {
  items: Secrets
}

/** What a write sends. The parts of its lock that it leaves out are empty, or 0. */
export interface VariableRequest extends VariableName {
  items: Items | null
  lock: Lock | null
}

export const LONGEST_PATH = 128
