import type { Resource } from '../route.ts'

export const detach: Resource = { name: 'Volumes', description: '', routes: [] }
