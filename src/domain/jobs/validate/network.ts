import { goQuote } from '../../../lang/go-text.ts'
import type { Network, Port } from '../blocks/network.ts'
import type { TaskGroup } from '../job.ts'
import { broken, repeats, type Problems } from './problem.ts'

export const HIGHEST_PORT = 65535
const GROUP = 'taskgroup network'

export function* networkProblems({ Networks, Tasks }: TaskGroup): Problems {
  const labels = new Set<string>()
  const reservedBy = new Map<string, string>()
  const isRepeatedArgument = repeats()

  function* reserve({ Label = '', Value = 0, HostNetwork, IgnoreCollision }: Port, owner: string): Problems {
    const address = `${HostNetwork}:${Value}`
    const holder = reservedBy.get(address)
    if (Value > HIGHEST_PORT) yield `Port ${Label} (${Value}) cannot be greater than ${HIGHEST_PORT}`
    else if (holder === undefined) reservedBy.set(address, `${owner}:${Label}`)
    else if (Value !== 0 && !(IgnoreCollision && owner === GROUP))
      yield `Static port ${Value} already reserved by ${holder}`
  }

  for (const network of Networks ?? []) {
    for (const port of portsOf([network])) {
      const { Label = '' } = port
      if (labels.has(Label)) yield `Port label ${Label} already in use by ${GROUP}`
      labels.add(Label)
      yield* reserve(port, GROUP)
      yield* mappingProblems(port, network)
    }
    for (const [key, value] of Object.entries(network.CNI?.Args ?? {})) {
      yield* broken([
        [isRepeatedArgument(key), `duplicate CNI arg ${goQuote(key)}`],
        [key.includes(';'), `invalid ';' character in CNI arg key ${goQuote(key)}`],
        [value.includes(';'), `invalid ';' character in CNI arg value ${goQuote(value)}`],
      ])
    }
    if (network.Hostname && !isDomainName(network.Hostname)) yield 'Hostname is not a valid DNS name'
  }

  for (const { Name, Resources } of Tasks) {
    for (const port of portsOf(Resources.Networks)) {
      const { Label = '' } = port
      if (labels.has(Label)) yield `Port label ${Label} already in use by ${GROUP}`
      yield* reserve(port, Name)
    }
  }
}

function mappingProblems({ Label = '', To = 0, IgnoreCollision }: Port, { Mode = 'host' }: Network): Problems {
  const port = `Port ${goQuote(Label)}`
  return broken([
    [To < -1, `${port} cannot be mapped to negative value ${To}`],
    [To > HIGHEST_PORT, `${port} cannot be mapped to a port (${To}) greater than ${HIGHEST_PORT}`],
    [
      IgnoreCollision && Mode !== 'host',
      `${port} collision may not be ignored on non-host network mode ${goQuote(Mode)}`,
    ],
  ])
}

/** Only lengths count: any character will do, and a backslash makes one character of the next. */
function isDomainName(name: string): boolean {
  const plain = name.replace(/\\(\d{3}|.)/gs, 'x')
  const labels = plain.replace(/\.$/, '')
  const fits = (label: string): boolean => label !== '' && Buffer.byteLength(label) < 64
  return name === '.' || (!plain.endsWith('\\') && Buffer.byteLength(labels) < 256 && labels.split('.').every(fits))
}

export function portsOf(networks: TaskGroup['Networks']): Port[] {
  return (networks ?? []).flatMap(({ ReservedPorts, DynamicPorts }) => [
    ...(ReservedPorts ?? []),
    ...(DynamicPorts ?? []),
  ])
}
