import type { Resource } from '../route.ts'

export const agent: Resource = { name: 'Cluster', description: '', routes: [] }
