import type { Resource } from '../route.ts'

export const search: Resource = { name: 'Search', description: '', routes: [] }
