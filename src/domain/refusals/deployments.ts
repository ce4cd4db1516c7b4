import { goQuote } from '../../lang/go-text.ts'
import type { Deployment } from '../deployments/deployment.ts'
import { Refusal } from '../refusal.ts'
import { WHY_GONE } from './allocations.ts'

/** Nomad answers a read with 404, and a write with 500. */
export const deploymentNotFound = (status: 404 | 500 = 404): Refusal =>
  new Refusal(status, 'deployment not found', WHY_GONE)

export const noIdInPath = (): Refusal =>
  new Refusal(500, 'missing deployment ID', 'End the path with the ID. GET /v1/deployments lists them.')

const SAME_ID = 'The body must repeat the ID in the path: {"DeploymentID": "ID"}.'

export const noIdInBody = (): Refusal => new Refusal(400, 'DeploymentID must be specified', SAME_ID)

export const otherIdInBody = (): Refusal => new Refusal(400, 'Deployment ID does not match', SAME_ID)

/** `action` is as in "can't promote terminal deployment". */
export function deploymentOver(action: string, { status }: Pick<Deployment, 'status'>): Refusal {
  const early = 'Without --lag, a healthy deployment has succeeded by the time that its job is registered.'
  const hint = `Its status is ${status}, and must be running or paused. ${status === 'successful' ? early : ''}`
  return new Refusal(500, `can't ${action} terminal deployment`, hint)
}

export const canariesNotHealthy = (group: string, healthy: number, desired: number): Refusal =>
  new Refusal(
    500,
    `Task group ${goQuote(group)} has ${healthy}/${desired} healthy allocations`,
    'Every canary must be healthy first. The hint of GET /v1/deployment/ID says what they wait for.',
  )

export const noHealthGiven = (): Refusal =>
  new Refusal(
    500,
    'must specify at least one healthy/unhealthy allocation ID',
    'Send HealthyAllocationIDs, UnhealthyAllocationIDs or both.',
  )

const WHICH_ALLOCATIONS = "GET /v1/deployment/allocations/ID lists the deployment's allocations."

export const noSuchAllocation = (id: string): Refusal =>
  new Refusal(500, `unknown alloc ${goQuote(id)}`, WHICH_ALLOCATIONS)

export const notInDeployment = (id: string, deploymentId: string): Refusal =>
  new Refusal(500, `alloc ${goQuote(id)} is not part of deployment ${goQuote(deploymentId)}`, WHICH_ALLOCATIONS)
