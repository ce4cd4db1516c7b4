import type { Resource } from '../route.ts'

export const nodes: Resource = { name: 'Nodes', description: '', routes: [] }
