import type { Resource } from '../route.ts'

export const events: Resource = { name: 'Events', description: '', routes: [] }
