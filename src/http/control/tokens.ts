import type { Resource } from '../route.ts'

export const tokenControls: Resource = { name: 'Control: tokens', description: '', routes: [] }
