// The parts of a node's reply that describe its imaginary machine.
import { isIPv6 } from 'node:net'
import { devicesOf, type DeviceGroup } from '../../domain/nodes/devices.ts'
import { coreSpeed, driversOf, resourcesOf } from '../../domain/nodes/facts.ts'
import {
  BANDWIDTH,
  DYNAMIC_PORTS,
  hostNetworksOf,
  NETWORK_DEVICE,
  networkModesOf,
} from '../../domain/nodes/networks.ts'
import type { NodeIdentity } from '../../domain/nodes/node.ts'
import { bool, record, string, struct, time, type Json, type Of } from '../../lang/shape/shape.ts'

export const driversShape = record(
  struct('structs.DriverInfo', {
    Attributes: record(string),
    Detected: bool,
    HealthDescription: string,
    Healthy: bool,
    UpdateTime: time,
  }),
)

export function drivers({ traits }: NodeIdentity, UpdateTime: string): Of<typeof driversShape> {
  const health = { Detected: true, HealthDescription: 'Healthy', Healthy: true, UpdateTime }
  return Object.fromEntries(
    driversOf(traits).map((name) => [name, { Attributes: { [`driver.${name}`]: 'true' }, ...health }]),
  )
}

export function nodeResources(node: NodeIdentity): Record<string, Json> {
  const { traits } = node
  const resources = resourcesOf(traits)
  const coreIds = Array.from({ length: resources.cores }, (_, id) => id)
  const core = { BaseSpeed: coreSpeed(resources), Disable: false, Grade: true, GuessSpeed: 0 }
  const modes = networkModesOf(traits).filter((mode) => mode !== 'host')
  const addresses = [...hostNetworksOf(traits)]
  const devices = devicesOf(traits).map(deviceReply)
  return {
    Cpu: { CpuShares: resources.cpu, ReservableCpuCores: coreIds, TotalCpuCores: resources.cores },
    Devices: devices.length > 0 ? devices : null,
    Disk: { DiskMB: resources.disk },
    MaxDynamicPort: DYNAMIC_PORTS.max,
    Memory: { MemoryMB: resources.memory },
    MinDynamicPort: DYNAMIC_PORTS.min,
    Networks: [
      ...modes.map((Mode) => ({ Mode })),
      ...addresses.map(([, IP]) => ({ CIDR: cidrOf(IP), Device: NETWORK_DEVICE, IP, MBits: BANDWIDTH, Mode: 'host' })),
    ],
    NodeNetworks: [
      ...modes.map((Mode) => ({ Addresses: null, Device: '', MacAddress: '', Mode, Speed: 0 })),
      {
        Addresses: addresses.map(addressReply),
        Device: NETWORK_DEVICE,
        MacAddress: '',
        Mode: 'host',
        Speed: BANDWIDTH,
      },
    ],
    Processors: {
      Topology: {
        Cores: coreIds.map((ID) => ({ ...core, ID, MaxSpeed: 0, NodeID: 0, SocketID: 0 })),
        Distances: null,
        Nodes: [0],
        OverrideTotalCompute: resources.cpu,
        OverrideWitholdCompute: 0,
      },
    },
  }
}

export function hostNetworks({ traits }: NodeIdentity): Record<string, Json> | null {
  const entries = Object.entries(traits.hostNetworks ?? {}).map(([Name, address]): [string, Json] => [
    Name,
    { CIDR: cidrOf(address), Interface: '', Name, ReservedPorts: '' },
  ])
  return entries.length > 0 ? Object.fromEntries(entries) : null
}

function cidrOf(address: string): string {
  return `${address}/${isIPv6(address) ? 128 : 32}`
}

function addressReply([Alias, Address]: [string, string]): Json {
  return { Address, Alias, Family: isIPv6(Address) ? 'ipv6' : 'ipv4', Gateway: '', ReservedPorts: '' }
}

function deviceReply({ vendor, type, model, ids }: DeviceGroup): Json {
  const Instances = ids.map((ID) => ({ HealthDescription: '', Healthy: true, ID, Locality: null }))
  return { Attributes: null, Instances, Name: model, Type: type, Vendor: vendor }
}

export const RESERVED_RESOURCES: Record<string, Json> = {
  Cpu: { CpuShares: 0, ReservedCpuCores: null },
  Disk: { DiskMB: 0 },
  Memory: { MemoryMB: 0 },
  Networks: { ReservedHostPorts: '' },
}
