import type { Resource } from '../route.ts'

export const pluginControls: Resource = { name: 'Control: plugins', description: '', routes: [] }
