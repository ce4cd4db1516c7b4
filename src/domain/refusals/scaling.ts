import { goQuote } from '../../lang/go-text.ts'
import { unknownName } from '../../lang/suggest.ts'
import { Refusal } from '../refusal.ts'

export const groupNotNamed = (): Refusal =>
  new Refusal(400, 'missing task group name for scaling action', 'Name the group: {"Target": {"Group": "NAME"}}.')

export const unknownGroup = (group: string, known: readonly string[]): Refusal =>
  new Refusal(
    400,
    `task group ${goQuote(group)} specified for scaling does not exist in job`,
    unknownName('group', group, known),
  )

export const otherTargetJob = (): Refusal =>
  new Refusal(400, 'job ID in payload did not match URL', "Leave Target.Job out, or make it the path's job.")

export const otherTargetNamespace = (): Refusal =>
  new Refusal(
    400,
    'namespace in payload did not match header',
    'Target.Namespace does not choose the namespace. Add ?namespace= to the URL.',
  )

export const negativeCount = (): Refusal =>
  new Refusal(400, "scaling action count can't be negative", 'Count is the number of allocations to have, from 0 up.')

export const countWithError = (): Refusal =>
  new Refusal(
    400,
    'scaling action should not contain count if error is true',
    'Error only notes an event. Leave out Error or Count.',
  )

export const systemJobScaled = (): Refusal =>
  new Refusal(
    400,
    'jobs of type "system" can only be scaled between 0 and 1',
    'A system job runs once on each node with the count 1, and nowhere with 0.',
  )

const CHANGE_POLICY = "The group's scaling block sets the bounds. Register the job with wider ones."

export const belowPolicy = (count: number, least: number): Refusal =>
  new Refusal(400, `group count was less than scaling policy minimum: ${count} < ${least}`, CHANGE_POLICY)

export const abovePolicy = (count: number, most: number): Refusal =>
  new Refusal(400, `group count was greater than scaling policy maximum: ${count} > ${most}`, CHANGE_POLICY)

export const deploymentUnderWay = (id: string): Refusal =>
  new Refusal(
    400,
    'job scaling blocked due to active deployment',
    `Wait for the deployment ${id} to end, or fail it. The hint of GET /v1/deployment/${id} says what it waits for.`,
  )

export const policyNotFound = (): Refusal =>
  new Refusal(404, 'policy not found', "GET /v1/scaling/policies lists the policies of the groups' scaling blocks.")
