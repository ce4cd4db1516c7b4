import { goQuote } from '../../lang/go-text.ts'
import type { PluginInstance } from '../plugins/plugin.ts'
import { PROFILE_NAMES } from '../plugins/profiles/index.ts'
import { Refusal } from '../refusal.ts'

export const missingPluginId = (): Refusal =>
  new Refusal(500, 'missing plugin ID', 'The path is /v1/plugin/csi/ID. GET /v1/plugins?type=csi lists the IDs.')

export const pluginNotFound = (id: string): Refusal =>
  new Refusal(404, 'plugin not found', `No job runs a plugin "${id}". Run one, or PUT /_mock/plugins/${id}.`)

export const noHealthyController = (id: string): Refusal =>
  new Refusal(
    500,
    `failed to find instances of controller plugin ${goQuote(id)}`,
    `No controller of the plugin "${id}" is running and healthy. Start one.`,
  )

export const notSimulated = (id: string): Refusal => {
  const message = `the plugin "${id}" is a real driver, and only it can make its disks`
  return new Refusal(409, message, message)
}

export const controllerOutOfReach = ({ pluginId, nodeId, allocationId }: PluginInstance): Refusal =>
  new Refusal(
    500,
    `failed to find clients running controller plugin ${goQuote(pluginId)}: ` +
      `node ${goQuote(nodeId)} for plugin instance ${goQuote(allocationId)} is not ready`,
    `The plugin's controller is on a disconnected node. Bring that back: PUT /_mock/nodes/${nodeId} with {"status": "ready"}.`,
  )

/** The hint for a plugin job whose driver `--detect-profiles` cannot tell. */
export const unknownDriver = (id: string): string =>
  `No profile is known for the driver of the plugin "${id}", so it runs as the lenient "sim", which takes what the real ` +
  `driver may refuse. To choose one, set CSI_SIM = "{\\"profile\\": \\"NAME\\"}" in the env of its task. ` +
  `The profiles are ${PROFILE_NAMES.join(', ')}.`
