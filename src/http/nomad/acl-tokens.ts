import type { Resource } from '../route.ts'

export const aclTokens: Resource = { name: 'ACL tokens', description: '', routes: [] }
