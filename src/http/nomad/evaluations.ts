import type { Resource } from '../route.ts'

export const evaluations: Resource = { name: 'Evaluations', description: '', routes: [] }
