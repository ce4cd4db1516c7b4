import { goQuote, multiError } from '../../lang/go-text.ts'
import { nearest } from '../../lang/suggest.ts'
import type { Service } from '../jobs/blocks/service.ts'
import { Refusal } from '../refusal.ts'

/** Why a service has no address. */
export interface AddressProblem {
  text: string
  hint: string
}

const problem = ({ Name }: Service, text: string, hint: string): AddressProblem => ({
  text: `unable to get address for service ${goQuote(Name)}: ${text}`,
  hint,
})

export function unknownPort(service: Service, known: readonly string[]): AddressProblem {
  const [label, guess] = [goQuote(service.PortLabel), nearest(service.PortLabel, known)]
  const text = service.Address
    ? `invalid port: ${label}: not a valid port mapping or numeric port`
    : `invalid port ${label}: port label not found`
  const remedy = guess ? `Did you mean "${guess}"?` : `Add \`port ${label} {}\` to the group's \`network\` block.`
  return problem(
    service,
    text,
    `The service "${service.Name}" names the port ${label}, which its group lacks. ${remedy}`,
  )
}

export const portBelowOne = (service: Service): AddressProblem =>
  problem(
    service,
    `invalid port: ${goQuote(service.PortLabel)}: port must be >0`,
    `Give the service "${service.Name}" the label of a port, or a number from 1.`,
  )

export const noNetworkOfItsOwn = (service: Service): AddressProblem =>
  problem(
    service,
    `cannot use address_mode=${goQuote(service.AddressMode)}: no allocation network status reported`,
    `Take \`address_mode\` out of the service "${service.Name}", or give its group a network of the mode bridge.`,
  )

/** A node's step before it claims the volumes has failed. */
export class ServiceSetupFailure extends Refusal {}

/** With Consul, only the first is told. */
export function noAddresses(problems: [AddressProblem, ...AddressProblem[]], { isOwn }: { isOwn: boolean }): Refusal {
  const text = isOwn ? multiError(problems.map((each) => each.text)) : problems[0].text
  return new ServiceSetupFailure(500, text, problems.map(({ hint }) => hint).join(' '))
}

const PATHS = 'GET /v1/service/NAME reads a service, and DELETE /v1/service/NAME/ID deletes one registration.'

export const missingServiceName = (): Refusal => new Refusal(400, 'missing service name', PATHS)

export const missingServiceId = (): Refusal => new Refusal(400, 'missing service id', PATHS)

export const invalidServicePath = (): Refusal => new Refusal(400, 'invalid URI', PATHS)

export const registrationNotFound = (): Refusal =>
  new Refusal(500, 'service registration not found', "It takes the whole ID, in the registration's own namespace.")

export const badChoice = (): Refusal =>
  new Refusal(
    400,
    "failed to choose services: Parameter for choose must be in form '<number>|<key>'",
    'choose=2|KEY gives two registrations, and the same two for the same key.',
  )
