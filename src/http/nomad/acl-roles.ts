import type { Resource } from '../route.ts'

export const aclRoles: Resource = { name: 'ACL roles', description: '', routes: [] }
