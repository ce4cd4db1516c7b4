import { inspect } from 'node:util'
import { REDACTED } from '../secrets.ts'

export interface MountOptions {
  fsType: string
  flags: MountFlags | null
}

/** Mount flags often hold passwords, so they are guarded as secrets are: JSON gives what Nomad's reads show. */
export class MountFlags {
  readonly #flags: readonly string[]

  constructor(flags: readonly string[]) {
    this.#flags = flags
  }

  get isEmpty(): boolean {
    return this.#flags.length === 0
  }

  /** Whether both hold the same flags, in any order. */
  equals(other: MountFlags | null): boolean {
    const others = other ? other.#flags : []
    return JSON.stringify(this.#flags.toSorted()) === JSON.stringify(others.toSorted())
  }

  reveal(): readonly string[] {
    return this.#flags
  }

  toJSON(): string[] {
    return this.isEmpty ? [] : [REDACTED]
  }

  [inspect.custom](): string {
    return `MountFlags(${this.#flags.length})`
  }
}
