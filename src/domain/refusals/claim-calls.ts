// Nomad's words for a CSI call that fails while a volume is published, unpublished or grown on a node.
import { goQuote } from '../../lang/go-text.ts'
import type { CsiError } from '../plugins/grpc.ts'
import { combined, Refusal } from '../refusal.ts'
import type { CallWording } from './controller-calls.ts'

const INTERNAL = 'node plugin returned an internal error, check the plugin allocation logs for more information'
const INCOMPATIBLE = 'but with capabilities or a read_only setting incompatible with this request'

export function attaching(externalId: string, externalNodeId: string): CallWording {
  const [volume, node] = [`volume ${goQuote(externalId)}`, `node ${goQuote(externalNodeId)}`]
  return {
    context: 'controller publish: controller attach volume: ',
    method: 'ControllerAttachVolume',
    byCode: {
      NOT_FOUND: `${volume} or ${node} could not be found`,
      ALREADY_EXISTS: `${volume} is already published at ${node} ${INCOMPATIBLE}`,
      RESOURCE_EXHAUSTED: `${node} has reached the maximum allowable number of attached volumes`,
    },
  }
}

export const DETACHING: CallWording = {
  context: 'could not detach from controller: controller detach volume: ',
  method: 'ControllerDetachVolume',
  byCode: {},
}

export function stageFailed(error: CsiError, externalId: string, path: string): Refusal {
  const clash = `is already staged to ${goQuote(path)} but with incompatible capabilities for this request`
  return mountFailed(error, externalId, clash)
}

export function publishFailed(error: CsiError, externalId: string, path: string): Refusal {
  return mountFailed(error, externalId, `is already published at target path ${goQuote(path)} ${INCOMPATIBLE}`)
}

export function stillMounted(error: CsiError, pathOnNode: string): Refusal {
  return combined([
    nodeFailed(error, {}),
    new Refusal(500, `remove ${pathOnNode}: device or resource busy`, error.hint),
  ])
}

export function unstageFailed(error: CsiError): Refusal {
  return nodeFailed(error, {})
}

export function nodeExpandFailed(error: CsiError, externalId: string): Refusal {
  const volume = `volume ${goQuote(externalId)}`
  return nodeFailed(error, {
    [error.code]: 'node plugin returned an error',
    INVALID_ARGUMENT: `requested capabilities not compatible with ${volume}`,
    FAILED_PRECONDITION: `${volume} cannot be expanded while in use`,
    OUT_OF_RANGE: `unsupported capacity_range for ${volume}`,
  }).prefixed('CSI.NodeExpandVolume error: ')
}

function mountFailed(error: CsiError, externalId: string, clash: string): Refusal {
  const volume = `volume ${goQuote(externalId)}`
  return nodeFailed(error, {
    NOT_FOUND: `${volume} could not be found`,
    ALREADY_EXISTS: `${volume} ${clash}`,
    FAILED_PRECONDITION: `${volume} does not have MULTI_NODE volume capability`,
  })
}

function nodeFailed({ code, message, hint }: CsiError, byCode: CallWording['byCode']): Refusal {
  const wording = code === 'INTERNAL' ? INTERNAL : byCode[code]
  return new Refusal(500, wording ? `${wording}: ${message}` : message, hint)
}
