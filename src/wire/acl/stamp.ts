import { blake2b } from '@noble/hashes/blake2.js'
import type { Indexed } from '../../domain/acl/records.ts'
import { described, int, string } from '../../lang/shape/shape.ts'

export const stampFields = {
  Hash: described(string, 'BLAKE2b-256 of the content, in base64'),
  CreateIndex: int,
  ModifyIndex: int,
}

export interface Stamp {
  Hash: string
  CreateIndex: number
  ModifyIndex: number
}

/** What every ACL record and namespace carries. `content` is what Nomad hashes, in its order. */
export function stampOf({ createIndex, modifyIndex }: Indexed, content: readonly string[]): Stamp {
  const Hash = Buffer.from(blake2b(Buffer.from(content.join('')), { dkLen: 32 })).toString('base64')
  return { Hash, CreateIndex: createIndex, ModifyIndex: modifyIndex }
}

/** Nomad writes the fields of most structs in byte order. */
export function inKeyOrder<T extends object>(fields: T): T {
  return Object.fromEntries(Object.entries(fields).sort(([a], [b]) => (a < b ? -1 : 1))) as T
}
