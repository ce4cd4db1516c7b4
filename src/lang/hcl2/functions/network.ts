import ipaddr from 'ipaddr.js'
import { isIP } from 'node:net'
import type { Parameter } from '../scope.ts'
import { asString } from '../types.ts'
import { fail, fixed, listOf, variadic, whole, type Functions } from './define.ts'

interface Network {
  /** The network's first address. */
  start: bigint
  length: number
  /** Of an address: 32 or 128. */
  bits: number
}

const PREFIX: Parameter<Network> = { name: 'prefix', read: (value) => parseNetwork(asString(value)) }

export const NETWORK_FUNCTIONS: Functions = {
  cidrhost: fixed([PREFIX, whole('hostnum')], (network, host) => {
    const size = sizeOf(network)
    const offset = host < 0 ? size + BigInt(host) : BigInt(host)
    if (offset < 0n || offset >= size) fail(`prefix of ${network.length} does not accommodate a host numbered ${host}`)
    return formatAddress(network.start + offset, network.bits)
  }),
  cidrnetmask: fixed([PREFIX], (network) => formatAddress(2n ** BigInt(network.bits) - sizeOf(network), network.bits)),
  cidrsubnet: fixed([PREFIX, whole('newbits'), whole('netnum')], (network, added, number) => {
    const subnet = extended(network, added)
    if (number < 0 || number >= 2 ** added)
      fail(`prefix extension of ${added} does not accommodate a subnet numbered ${number}`)
    return formatNetwork({ ...subnet, start: network.start + BigInt(number) * sizeOf(subnet) })
  }),
  cidrsubnets: variadic([PREFIX], whole('newbits'), (additions, network) => {
    let free = network.start
    const subnets = additions.map((added) => {
      if (added < 1) fail('must extend prefix by at least one bit')
      const subnet = extended(network, added)
      const size = sizeOf(subnet)
      const start = ((free + size - 1n) / size) * size
      free = start + size
      if (free > network.start + sizeOf(network))
        fail(`not enough remaining address space for a prefix of ${subnet.length} bits`)
      return formatNetwork({ ...subnet, start })
    })
    return listOf(subnets)
  }),
}

function sizeOf({ bits, length }: Omit<Network, 'start'>): bigint {
  return 2n ** BigInt(bits - length)
}

function extended(network: Network, added: number): Network {
  const length = network.length + added
  if (added < 0 || length > network.bits)
    fail(`insufficient address space to extend prefix of ${network.length} by ${added}`)
  return { ...network, length }
}

function parseNetwork(cidr: string): Network {
  // The library alone would take such forms as 10.1/16 and 0x0a.0.0.0/8.
  if (!isIP(cidr.split('/')[0] ?? '') || !ipaddr.isValidCIDR(cidr)) fail('invalid CIDR expression')
  const [address, length] = ipaddr.parseCIDR(cidr)
  const bytes = Buffer.from(address.toByteArray())
  const [value, bits] = [BigInt(`0x${bytes.toString('hex')}`), bytes.length * 8]
  return { start: value - (value % sizeOf({ bits, length })), length, bits }
}

function formatAddress(value: bigint, bits: number): string {
  return ipaddr.fromByteArray([...Buffer.from(value.toString(16).padStart(bits / 4, '0'), 'hex')]).toString()
}

function formatNetwork({ start, length, bits }: Network): string {
  return `${formatAddress(start, bits)}/${length}`
}
