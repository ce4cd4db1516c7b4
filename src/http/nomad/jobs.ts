import type { Resource } from '../route.ts'

export const jobs: Resource = { name: 'Jobs', description: '', routes: [] }
