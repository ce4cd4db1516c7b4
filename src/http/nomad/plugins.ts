import type { Resource } from '../route.ts'

export const plugins: Resource = { name: 'Plugins', description: '', routes: [] }
