import type { Resource } from '../route.ts'

export const claimControls: Resource = { name: 'Control: claims', description: '', routes: [] }
