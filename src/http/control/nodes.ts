import type { Resource } from '../route.ts'

export const nodeControls: Resource = { name: 'Control: nodes', description: '', routes: [] }
