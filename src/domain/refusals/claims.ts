// What goes wrong between an allocation's placement and its volume being mounted, and when it is given back.
import { goQuote } from '../../lang/go-text.ts'
import type { TaskFailure } from '../allocations/task-states.ts'
import type { Claim } from '../claims/claim.ts'
import type { Task, TaskGroup } from '../jobs/job.ts'
import { Refusal } from '../refusal.ts'
import { missingVolume, type Obstacle } from './placement.ts'

/** The start of the task event of an allocation that could not have its volumes. */
export const setupFailed = (hook: string): string => `failed to setup alloc: pre-run hook "${hook}" failed: `

export const whileClaiming = (volumeId: string, cause: Refusal): Refusal =>
  cause.prefixed(`claiming volumes: could not claim volume ${volumeId}: rpc error: `)

export const whileMounting = (cause: Refusal): Refusal => cause.prefixed('mounting volumes: ')

export const attachmentModeInUse = (allocationId: string, volumeId: string, inForce: string): Refusal =>
  new Refusal(
    409,
    `alloc ${goQuote(allocationId)} failed to claim volume ${goQuote(volumeId)}: cannot change attachment mode of claimed volume`,
    `"${volumeId}" is in use as ${inForce}. Ask for that mode, or release its claims first.`,
  )

export const volumeGone = (volumeId: string): Refusal =>
  new Refusal(409, `volume not found: ${volumeId}`, 'The volume was deregistered after the allocation was placed.')

export const pluginNotRunning = (plugin: string, nodeName: string): Refusal =>
  new Refusal(
    500,
    `plugin ${plugin} for type csi-node not found`,
    `The node plugin "${plugin}" is not running on ${nodeName}. Start it again.`,
  )

const DRIVER_ADVICE = 'raw_exec cannot mount a volume. Use the driver exec, docker or podman.'

export const noTaskCanMount = (): Refusal => new Refusal(409, 'no task supports CSI', DRIVER_ADVICE)

export function taskCannotMount({ Driver, Name, VolumeMounts }: Task, { Volumes }: TaskGroup): TaskFailure {
  const kind = VolumeMounts?.some(({ Volume }) => Volumes?.[Volume]?.Type === 'host') ? 'host volumes' : 'CSI'
  return {
    type: 'Task hook failed',
    message: `volumes: task driver ${goQuote(Driver)} for ${goQuote(Name)} does not support ${kind}`,
    hint: DRIVER_ADVICE,
  }
}

export const anonymousMayNotClaim = (): Refusal =>
  new Refusal(
    403,
    'claim volumes: rpc error: Permission denied',
    'With the quirk claim-uses-anonymous-token, the policy "anonymous" needs csi-mount-volume and plugin { policy = "read" }.',
  )

const SHOWN_REASONS = 8

export function cannotPlace(obstacles: readonly Obstacle[], hint: string): Refusal {
  const reasons = [...new Set(obstacles.map(({ text }) => text))]
  return new Refusal(409, reasons.slice(0, SHOWN_REASONS).join('; '), hint)
}

export const noVolumeToClaim = (namespace: string, id: string): Refusal =>
  cannotPlace([missingVolume(id)], `Create or register the volume "${id}" in the namespace "${namespace}".`)

export const wouldWait = (holder: Claim, hint: string): Refusal =>
  new Refusal(
    409,
    `volume max claims reached: Nomad would leave this claim waiting until CSI volume ${holder.volumeId} is released`,
    hint,
  )

export const publishedElsewhere = (volumeId: string): Refusal =>
  new Refusal(
    409,
    `the plugin says that ${volumeId} is already published on another node: Nomad would leave this claim waiting`,
    'ControllerPublishVolume answered FAILED_PRECONDITION, which Nomad retries. Remove the fault, and claim again.',
  )

export const claimFailed = (event: string, hint = ''): Refusal => new Refusal(409, event, hint)

export const readOnlyMode = (accessMode: string): Refusal =>
  new Refusal(400, `${accessMode} volumes must be read-only`, 'Ask for the mode "read", or for another accessMode.')

export const noSuchClaim = (allocationId: string): Refusal =>
  new Refusal(404, `allocation ${goQuote(allocationId)} holds no claim`, 'GET /_mock/claims lists those that do.')

export const detachNeedsNode = (): Refusal =>
  new Refusal(400, 'detach requires node ID', 'Add ?node= with the ID that GET /v1/nodes shows.')

export const noVolumeToDetach = (namespace: string): Refusal =>
  new Refusal(500, 'no such volume', `The namespace "${namespace}" has no volume with exactly this ID.`)

export const noNodeToDetach = (nodeId: string): Refusal =>
  new Refusal(500, `Unknown node ${goQuote(nodeId)}`, '?node= takes the whole ID that GET /v1/nodes shows.')

export const detachWhileInUse = (holder: Claim, hint: string): Refusal =>
  new Refusal(500, `volume in use: ${holder.volumeId}`, hint)

export const detachIsBroken = (): Refusal =>
  new Refusal(
    500,
    'Unknown allocation',
    'The quirk detach-unknown-allocation fails every detach, as Nomad 1.11.3 does.',
  )
