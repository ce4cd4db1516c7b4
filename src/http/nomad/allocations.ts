import type { Resource } from '../route.ts'

export const allocations: Resource = { name: 'Allocations', description: '', routes: [] }
