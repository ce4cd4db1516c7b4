// The commonest mistakes in ports and services. Nomad knows many more.
import { groupBy } from '../../../lang/collections.ts'
import { compareBytes, goQuote } from '../../../lang/go-text.ts'
import type { Port } from '../blocks/network.ts'
import type { Task, TaskGroup } from '../job.ts'
import { advised, type Problems } from './problem.ts'

const HIGHEST_PORT = 65535

export function* portProblems({ Networks }: TaskGroup): Problems {
  const labels = new Set<string>()
  const reservedBy = new Map<string, string>()
  for (const { Label = '', Value = 0, To = 0, HostNetwork, IgnoreCollision } of portsOf(Networks)) {
    if (labels.has(Label)) yield `Port label ${Label} already in use by taskgroup network`
    labels.add(Label)

    const address = `${HostNetwork}:${Value}`
    const owner = reservedBy.get(address)
    if (Value > HIGHEST_PORT) yield `Port ${Label} (${Value}) cannot be greater than ${HIGHEST_PORT}`
    else if (owner === undefined) reservedBy.set(address, Label)
    else if (Value !== 0 && !IgnoreCollision)
      yield `Static port ${Value} already reserved by taskgroup network:${owner}`

    if (To < -1) yield `Port ${goQuote(Label)} cannot be mapped to negative value ${To}`
    if (To > HIGHEST_PORT)
      yield `Port ${goQuote(Label)} cannot be mapped to a port (${To}) greater than ${HIGHEST_PORT}`
  }
}

/** Only a task's services are held to this. Nomad lets a group's name any port. */
export function* servicePortProblems({ Services, Resources }: Task, { Networks }: TaskGroup): Problems {
  const known = new Set([...portsOf(Networks), ...portsOf(Resources.Networks)].map(({ Label }) => Label))
  const references = (Services ?? []).flatMap((service) =>
    [service, ...(service.Checks ?? [])]
      .filter(
        ({ PortLabel, AddressMode }) => PortLabel !== '' && !(AddressMode === 'driver' && /^\d+$/.test(PortLabel)),
      )
      .map(({ PortLabel }) => ({ label: PortLabel, service: service.Name })),
  )
  const unknown = references.filter(({ label }) => !known.has(label)).sort((a, b) => compareBytes(a.label, b.label))
  for (const [label, ofLabel] of groupBy(unknown, (reference) => reference.label)) {
    const services = [...new Set(ofLabel.map(({ service }) => service))].sort(compareBytes).join(', ')
    yield advised(
      `port label ${goQuote(label)} referenced by services ${services} does not exist`,
      `Add \`port ${goQuote(label)} {}\` to the group's \`network\` block.`,
    )
  }
}

export function portsOf(networks: TaskGroup['Networks']): Port[] {
  return (networks ?? []).flatMap(({ ReservedPorts, DynamicPorts }) => [
    ...(ReservedPorts ?? []),
    ...(DynamicPorts ?? []),
  ])
}
