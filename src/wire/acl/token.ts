import { ANONYMOUS_POLICY, type Role, type Token } from '../../domain/acl/records.ts'
import type { TokenRequest } from '../../domain/acl/token.ts'
import { formatDuration, parseDuration } from '../../lang/duration.ts'
import { int64Of, type Int64 } from '../../lang/int64.ts'
import {
  anything,
  bool,
  converted,
  described,
  int64,
  nullable,
  slice,
  string,
  struct,
  time,
  type Json,
  type Of,
} from '../../lang/shape/shape.ts'
import { ZERO_TIME } from '../../lang/time.ts'
import { inKeyOrder, stampFields, stampOf } from './stamp.ts'

/** Nomad takes a duration or nanoseconds, and passes over anything else. */
function ttlOf(value: Json): Int64 {
  if (typeof value === 'string') return value === '' ? 0 : parseDuration(value)
  if (typeof value === 'number') return int64Of(BigInt(Math.trunc(value)))
  return typeof value === 'bigint' ? value : 0
}

const chosenFields = {
  AccessorID: described(string, 'Names the token, and is no secret. Empty for a new token'),
  Name: string,
  Type: described(string, '`client` or `management`', 'client'),
  Policies: described(slice(string), 'By name', ['storage']),
  Roles: slice(nullable(struct('structs.ACLTokenRoleLink', { ID: string, Name: string }))),
  Global: bool,
  ExpirationTime: nullable(time),
}

export const tokenRequestShape = struct('structs.ACLToken', {
  ...chosenFields,
  ExpirationTTL: described(converted(anything, ttlOf), 'A duration or nanoseconds, from 1m to 24h', '1h'),
})
export const tokenStubShape = struct('structs.ACLTokenListStub', { ...chosenFields, ...stampFields, CreateTime: time })
export const tokenShape = struct('structs.ACLToken', {
  ...tokenStubShape.fields,
  Hash: nullable(stampFields.Hash),
  SecretID: string,
  ExpirationTTL: string,
})

export const storedTokenShape = struct('structs.ACLToken', { ...tokenShape.fields, ExpirationTTL: int64 })

export function tokenRequestOf(body: Of<typeof tokenRequestShape>): TokenRequest {
  return {
    name: body.Name,
    type: body.Type,
    policies: body.Policies,
    roles: (body.Roles ?? []).map((link) => ({ id: link?.ID, name: link?.Name })),
    global: body.Global,
    expirationTime: body.ExpirationTime,
    expirationTtl: body.ExpirationTTL,
  }
}

/** In a list, Nomad gives the links to roles as it stores them: without names, and deleted ones too. */
export function tokenStub(token: Token): Of<typeof tokenStubShape> {
  const { name, type, policies, roleIds, global } = token
  return inKeyOrder({
    AccessorID: token.accessor,
    Name: name,
    Type: type,
    Policies: policies,
    Roles: roleIds.length > 0 ? roleIds.map((ID) => ({ ID, Name: '' })) : null,
    Global: global,
    CreateTime: token.createTime,
    ExpirationTime: token.expirationTime === ZERO_TIME ? null : token.expirationTime,
    ...stampOf(token, [name, type, ...(policies ?? []), global ? 'global' : 'local', ...roleIds]),
  })
}

/** What a filter sees. */
export function storedToken(token: Token): Of<typeof storedTokenShape> {
  return { ...tokenStub(token), SecretID: '', ExpirationTTL: token.expirationTtl }
}

/** `roles` are those of the token's that still exist. This is the one record whose keys Nomad does not sort. */
export function tokenReply(token: Token, secret: string, roles: Role[]): Of<typeof tokenShape> {
  const stub = tokenStub(token)
  const hasRoles = token.roleIds.length > 0
  return {
    ExpirationTTL: token.expirationTtl === 0 ? '' : formatDuration(token.expirationTtl),
    AccessorID: stub.AccessorID,
    SecretID: secret,
    Name: stub.Name,
    Type: stub.Type,
    Policies: stub.Policies ?? (hasRoles ? [] : null),
    Roles: hasRoles ? roles.map(({ id, name }) => ({ ID: id, Name: name })) : null,
    Global: stub.Global,
    Hash: stub.Hash,
    CreateTime: stub.CreateTime,
    ExpirationTime: token.expirationTime,
    CreateIndex: stub.CreateIndex,
    ModifyIndex: stub.ModifyIndex,
  }
}

/** What Nomad shows as the caller's own token when there is none. */
export function standInToken(aclsEnabled: boolean): Of<typeof tokenShape> {
  const token: Token = {
    accessor: aclsEnabled ? 'anonymous' : 'acls-disabled',
    name: aclsEnabled ? 'Anonymous Token' : 'ACLs disabled token',
    type: 'client',
    policies: aclsEnabled ? [ANONYMOUS_POLICY] : null,
    roleIds: [],
    global: false,
    createTime: ZERO_TIME,
    expirationTime: null,
    expirationTtl: 0,
    node: null,
    createIndex: 0,
    modifyIndex: 0,
  }
  return { ...tokenReply(token, '', []), Hash: null }
}
