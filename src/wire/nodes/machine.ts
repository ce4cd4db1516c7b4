// The parts of a node's reply that describe its imaginary machine.
import { DRIVERS, MACHINE, NODE_ADDRESS } from '../../domain/nodes/facts.ts'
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

export function drivers(UpdateTime: string): Of<typeof driversShape> {
  const health = { Detected: true, HealthDescription: 'Healthy', Healthy: true, UpdateTime }
  return Object.fromEntries(DRIVERS.map((name) => [name, { Attributes: { [`driver.${name}`]: 'true' }, ...health }]))
}

const CORE_IDS = Array.from({ length: MACHINE.cores }, (_, id) => id)

const CORES = CORE_IDS.map((ID) => ({
  BaseSpeed: MACHINE.megahertz / MACHINE.cores,
  Disable: false,
  Grade: true,
  GuessSpeed: 0,
  ID,
  MaxSpeed: 0,
  NodeID: 0,
  SocketID: 0,
}))

const LOOPBACK = { Address: NODE_ADDRESS, Alias: 'default', Family: 'ipv4', Gateway: '', ReservedPorts: '' }

export const NODE_RESOURCES: Record<string, Json> = {
  Cpu: { CpuShares: MACHINE.megahertz, ReservableCpuCores: CORE_IDS, TotalCpuCores: MACHINE.cores },
  Devices: null,
  Disk: { DiskMB: MACHINE.diskMB },
  MaxDynamicPort: 32000,
  Memory: { MemoryMB: MACHINE.memoryMB },
  MinDynamicPort: 20000,
  Networks: [{ CIDR: `${NODE_ADDRESS}/32`, Device: 'lo', IP: NODE_ADDRESS, MBits: 1000, Mode: 'host' }],
  NodeNetworks: [{ Addresses: [LOOPBACK], Device: 'lo', MacAddress: '', Mode: 'host', Speed: 1000 }],
  Processors: {
    Topology: {
      Cores: CORES,
      Distances: null,
      Nodes: [0],
      OverrideTotalCompute: MACHINE.megahertz,
      OverrideWitholdCompute: 0,
    },
  },
}

export const RESERVED_RESOURCES: Record<string, Json> = {
  Cpu: { CpuShares: 0, ReservedCpuCores: null },
  Disk: { DiskMB: 0 },
  Memory: { MemoryMB: 0 },
  Networks: { ReservedHostPorts: '' },
}
