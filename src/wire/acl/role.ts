import type { Draft, Role } from '../../domain/acl/records.ts'
import { described, nullable, slice, string, struct, type Of } from '../../lang/shape/shape.ts'
import { inKeyOrder, stampFields, stampOf } from './stamp.ts'

export const roleRequestShape = struct('structs.ACLRole', {
  ID: described(string, 'Empty for a new role'),
  Name: described(string, 'Up to 128 letters, digits and hyphens', 'storage'),
  Description: string,
  Policies: described(slice(nullable(struct('structs.ACLRolePolicyLink', { Name: string }))), 'By name', [
    { Name: 'storage' },
  ]),
})
export const roleShape = struct('structs.ACLRole', { ...roleRequestShape.fields, ...stampFields })

export function roleDraftOf({ ID, Name, Description, Policies }: Of<typeof roleRequestShape>): Draft<Role> {
  return { id: ID, name: Name, description: Description, policies: (Policies ?? []).map((link) => link?.Name ?? '') }
}

export function roleReply(role: Role): Of<typeof roleShape> {
  const { id, name, description, policies } = role
  return inKeyOrder({
    ID: id,
    Name: name,
    Description: description,
    Policies: policies.map((Name) => ({ Name })),
    ...stampOf(role, [name, description, ...policies]),
  })
}
