import type { Resource } from '../route.ts'

export const mountControls: Resource = { name: 'Control: claims', description: '', routes: [] }
