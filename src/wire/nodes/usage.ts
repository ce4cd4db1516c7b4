// What a node and its tasks consume. No task runs, so it is nothing.
import type { Allocation } from '../../domain/allocations/allocation.ts'
import { DISK_DEVICE, MIB, resourcesOf } from '../../domain/nodes/facts.ts'
import type { Node } from '../../domain/nodes/node.ts'
import { unixNanos } from '../../lang/time.ts'

const IDLE_CORE = { Idle: 100, System: 0, TotalPercent: 0, TotalTicks: 0, User: 0 }

const IDLE_TASK = {
  CpuStats: {
    Measured: ['System Mode', 'User Mode', 'Percent'],
    Percent: 0,
    SystemMode: 0,
    ThrottledPeriods: 0,
    ThrottledTime: 0,
    TotalTicks: 0,
    UserMode: 0,
  },
  DeviceStats: null,
  MemoryStats: {
    Cache: 0,
    KernelMaxUsage: 0,
    KernelUsage: 0,
    MappedFile: 0,
    MaxUsage: 0,
    Measured: ['RSS', 'Swap'],
    RSS: 0,
    Swap: 0,
    Usage: 0,
  },
}

export function nodeUsage({ statusUpdatedAt, traits }: Node, now: number): object {
  const resources = resourcesOf(traits)
  const [memory, Size] = [resources.memory * MIB, resources.disk * MIB]
  const disk = {
    Available: Size,
    Device: DISK_DEVICE,
    InodesUsedPercent: 0,
    Mountpoint: '/',
    Size,
    Used: 0,
    UsedPercent: 0,
  }
  return {
    AllocDirStats: disk,
    CPU: Array.from({ length: resources.cores }, (_, core) => ({ CPU: `cpu${core}`, ...IDLE_CORE })),
    CPUTicksConsumed: 0,
    DeviceStats: null,
    DiskStats: [disk],
    Memory: { Available: memory, Free: memory, Total: memory, Used: 0 },
    Timestamp: unixNanos(now),
    Uptime: Math.max(0, Math.floor((now - statusUpdatedAt) / 1000)),
  }
}

export function allocationUsage({ tasks }: Allocation, now: number): object {
  const Timestamp = unixNanos(now)
  const running = tasks.filter(({ state }) => state === 'running')
  return {
    ResourceUsage: { ...IDLE_TASK, DeviceStats: [] },
    Tasks: Object.fromEntries(running.map(({ name }) => [name, { Pids: null, ResourceUsage: IDLE_TASK, Timestamp }])),
    Timestamp,
  }
}
