import type { Resource } from '../route.ts'

export const aclPolicies: Resource = { name: 'ACL policies', description: '', routes: [] }
