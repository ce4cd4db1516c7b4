// What is wrong in a world that refuses nothing, and how to put it right. The dashboard shows these.
import { formatTime } from '../../lang/time.ts'
import type { Allocation } from '../allocations/allocation.ts'
import type { Claim } from '../claims/claim.ts'
import type { Deployment } from '../deployments/deployment.ts'
import type { CsiError } from '../plugins/grpc.ts'
import type { Volume } from '../volumes/volume.ts'
import { howToFree, noNodes, type Obstacle } from './placement.ts'

export interface Explanation {
  reason: string
  remedy: string
}

const SHOWN_OBSTACLES = 3
const SHORTLY: Explanation = {
  reason: 'What it waited for is there now.',
  remedy: 'It goes on once the lag has passed.',
}

const at = (time = 0): string => formatTime(Math.ceil(time / 1000) * 1000)

function fromObstacles(obstacles: readonly Obstacle[]): Explanation {
  const some = (texts: string[]): string[] => [...new Set(texts)].slice(0, SHOWN_OBSTACLES)
  return {
    reason: `${some(obstacles.map(({ text }) => text)).join('; ')}.`,
    remedy: some(obstacles.map(({ hint }) => hint)).join(' '),
  }
}

export function blockedJob(plan?: { obstacles: Obstacle[]; placements: unknown[] }): Explanation {
  if (plan?.obstacles.length) return fromObstacles(plan.obstacles)
  return plan?.placements.length === 0 ? fromObstacles([noNodes()]) : SHORTLY
}

export const stuckClaim = ({ allocationId, nodeName, problem }: Claim, retryAt?: number): Explanation => ({
  reason: `Allocation ${allocationId.slice(0, 8)} has ended, but its volume cannot be taken off ${nodeName}: ${problem}`,
  remedy: `Mend that, or remove the fault. Then press Retry on the claim, or wait for the next try at ${at(retryAt)}.`,
})

export const heldByRival = (holder: Claim): Obstacle => ({
  text: `It is placed, and waits until "${holder.volumeId}" is released`,
  hint: howToFree(holder),
})

export const pluginNotReady = ({ id, pluginId }: Volume, nodeName: string): Obstacle => ({
  text: `It is placed, and waits for the plugin of "${id}"`,
  hint: `The plugin "${pluginId}" must run on ${nodeName}, and have a healthy controller if it needs one.`,
})

export const awaitedVolume = (obstacle: Obstacle | undefined): Explanation =>
  obstacle ? fromObstacles([obstacle]) : SHORTLY

export const awaitedAttachment = ({ nodeName }: Allocation): Explanation => ({
  reason: `The plugin will not attach its volume to ${nodeName}: ControllerPublishVolume answers FAILED_PRECONDITION.`,
  remedy: 'Detach the disk from its other node, or remove the fault. It is tried again every 30 seconds.',
})

export const awaitedPlugin = ({ nodeName }: Allocation): Explanation => ({
  reason: `Its volumes are being published on ${nodeName}, and the plugin has not answered yet.`,
  remedy: 'Wait, or remove the fault that slows the call.',
})

export function awaitedRestart({ tasks }: Allocation): Explanation {
  const task = tasks.find(({ restartAt }) => restartAt !== undefined)
  const exit = task?.events.findLast((event) => event.type === 'Terminated')
  return {
    reason: `Its task "${task?.name}" exited with ${exit?.code}, and restarts at ${at(task?.restartAt)}. It keeps its claims meanwhile.`,
    remedy: 'Move the clock with POST /_mock/clock. If it keeps exiting, look at the exit rules.',
  }
}

export function failedAllocation({ tasks, hint = '' }: Allocation, replacedAt: number | undefined): Explanation {
  const events = tasks.find(({ failed }) => failed)?.events ?? []
  const cause = events.find((event) => 'message' in event && /fail|Not Restarting/i.test(event.type))
  const outlook = replacedAt === undefined ? 'It is not rescheduled.' : `It is rescheduled at ${at(replacedAt)}.`
  return { reason: cause && 'message' in cause ? cause.message : 'A task has failed.', remedy: `${hint} ${outlook}` }
}

export const stalledDeployment = ({ id, jobVersion, statusDescription }: Deployment, hint?: string): Explanation => ({
  reason: `Version ${jobVersion}, deployment ${id.slice(0, 8)}: ${statusDescription}.`,
  remedy: hint ?? 'Submit a corrected job, or go back with nomad job revert.',
})

export const leakedDisk = (plugin: string): Explanation => ({
  reason: `The plugin "${plugin}" holds this disk, and no volume names it.`,
  remedy: 'Register a volume with this external ID, and delete that if the disk is not needed.',
})

export const leakedAttachment = (plugin: string, node: string): Explanation => ({
  reason: `The plugin "${plugin}" has this disk attached to ${node}, and no claim accounts for that.`,
  remedy: 'Run nomad volume detach for its volume and that node. If no volume names the disk, register one first.',
})

export const unreadableStorage = ({ message }: CsiError): Explanation => ({
  reason: `A driver does not list its volumes, so leaks cannot be found: ${message}`,
  remedy: 'Check that the driver runs, and listens on its socket.',
})
