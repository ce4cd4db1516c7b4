import type { ControllerCapability } from './plugin-options.ts'

export interface Plugin {
  id: string
  provider: string
  version: string
  controllerRequired: boolean
  controllersHealthy: number
  controllersExpected: number
  nodesHealthy: number
  nodesExpected: number
  controllers: { endpoint: string; healthy: boolean; capabilities: ControllerCapability[] }[]
}
