import type { Resource } from '../route.ts'

export const snapshots: Resource = { name: 'Snapshots', description: '', routes: [] }
