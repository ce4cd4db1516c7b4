import type { Resource } from '../route.ts'

export const namespaces: Resource = { name: 'Namespaces', description: '', routes: [] }
