import type { Resource } from '../route.ts'

export const volumes: Resource = { name: 'Volumes', description: '', routes: [] }
