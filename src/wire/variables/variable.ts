// The one place outside the store that sees a variable's items, since their own reply shows them.
import type {
  Lock,
  Variable,
  VariableMetadata,
  VariableName,
  VariableRequest,
} from '../../domain/variables/variable.ts'
import { formatDuration } from '../../lang/duration.ts'
import {
  counter,
  described,
  embedded,
  goNamed,
  int64,
  map,
  nullable,
  optional,
  record,
  slice,
  sizedInt,
  string,
  struct,
  uint64,
  type Of,
} from '../../lang/shape/shape.ts'
import { unixNanos } from '../../lang/time.ts'
import { lenientDuration } from '../durations.ts'

const stampFields = { CreateIndex: counter, CreateTime: int64, ModifyIndex: counter, ModifyTime: int64 }
const metadataFields = { Namespace: string, Path: string, ...stampFields }

const lockRequestShape = goNamed(
  'struct { TTL interface {}; LockDelay interface {}; *structs.Alias }',
  struct('', {
    ...embedded('Alias', { ID: described(string, 'As `lock-acquire` gave it') }),
    TTL: described(lenientDuration, 'Nanoseconds, or a duration from 10s to 24h. Default: 15s'),
    LockDelay: described(lenientDuration, 'How long a lock that has run out still keeps others away. Default: 15s'),
  }),
)

export const variableRequestShape = struct('structs.VariableDecrypted', {
  ...embedded('VariableMetadata', {
    ...metadataFields,
    CreateIndex: uint64,
    ModifyIndex: described(uint64, 'No effect: `cas` in the query holds the index to check'),
    Namespace: described(string, "Wins over the query's, except in `lock-renew`"),
    Lock: nullable(lockRequestShape),
  }),
  Items: described(goNamed('structs.VariableItems', map(string)), 'Up to 64 KiB of keys and values', { keep: '7' }),
})

const shownFields = {
  ...metadataFields,
  Lock: optional(
    struct('structs.VariableLock', { ID: string, LockDelay: string, TTL: string }),
    'A read shows it to a management token only',
  ),
}

export const variableMetadataShape = struct('structs.VariableMetadata', shownFields)
export const variableShape = struct('structs.VariableDecrypted', { ...shownFields, Items: optional(record(string)) })

/** What a filter sees. The emulator encrypts nothing, so `VariableData` is made up. */
export const storedVariableShape = struct('structs.VariableEncrypted', {
  VariableMetadata: struct('structs.VariableMetadata', {
    ...metadataFields,
    Lock: nullable(struct('structs.VariableLock', { ID: string, LockDelay: int64, TTL: int64 })),
  }),
  VariableData: struct('structs.VariableData', { Data: slice(sizedInt(8, false)), KeyID: string }),
})

export function variableRequestOf(
  name: VariableName,
  { Items, Lock }: Of<typeof variableRequestShape>,
): VariableRequest {
  return { ...name, items: Items, lock: Lock && { id: Lock.ID, ttl: Number(Lock.TTL), delay: Number(Lock.LockDelay) } }
}

export function variableMetadataReply(variable: VariableMetadata): Of<typeof variableMetadataShape> {
  return {
    CreateIndex: variable.createIndex,
    CreateTime: unixNanos(variable.createTime),
    Lock: variable.lock ? lockReply(variable.lock) : undefined,
    ModifyIndex: variable.modifyIndex,
    ModifyTime: unixNanos(variable.modifyTime),
    Namespace: variable.namespace,
    Path: variable.path,
  }
}

export function variableReply(variable: Variable): Of<typeof variableShape> {
  const { CreateIndex, CreateTime, ...rest } = variableMetadataReply(variable)
  return {
    CreateIndex,
    CreateTime,
    Items: variable.items.keys().length > 0 ? variable.items.reveal() : undefined,
    ...rest,
  }
}

/** What a conflict shows where it shows nothing of the stored variable. */
export function blankVariableReply(name: VariableName): Of<typeof variableMetadataShape> {
  return variableMetadataReply({ ...name, lock: null, createIndex: 0, createTime: 0, modifyIndex: 0, modifyTime: 0 })
}

export function storedVariable(variable: VariableMetadata): Of<typeof storedVariableShape> {
  const { lock } = variable
  return {
    VariableMetadata: {
      ...variableMetadataReply(variable),
      Lock: lock && { ID: lock.id, LockDelay: lock.delay, TTL: lock.ttl },
    },
    VariableData: { Data: [0], KeyID: '00000000-0000-0000-0000-000000000000' },
  }
}

function lockReply({ id, ttl, delay }: Lock): { TTL: string; LockDelay: string; ID: string } {
  return { TTL: formatDuration(ttl), LockDelay: formatDuration(delay), ID: id }
}
