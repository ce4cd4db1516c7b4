// What an allocation shows of the resources that its job asks for. Nothing is reserved, and no port is assigned.
import type { Task, TaskGroup } from '../../domain/jobs/job.ts'
import { anything, int, record, slice, struct, type Of } from '../../lang/shape/shape.ts'

const unused = slice(anything)

export const resourcesShape = struct('structs.Resources', {
  CPU: int,
  Cores: int,
  Devices: unused,
  DiskMB: int,
  IOPS: int,
  MemoryMB: int,
  MemoryMaxMB: int,
  NUMA: anything,
  Networks: unused,
  SecretsMB: int,
})
type Resources = Of<typeof resourcesShape>

export const allocatedResourcesShape = struct('structs.AllocatedResources', {
  Shared: struct('structs.AllocatedSharedResources', { DiskMB: int, Networks: unused, Ports: unused }),
  TaskLifecycles: record(anything),
  Tasks: record(
    struct('structs.AllocatedTaskResources', {
      Cpu: struct('structs.AllocatedCpuResources', { CpuShares: int, ReservedCores: unused }),
      Devices: unused,
      Memory: struct('structs.AllocatedMemoryResources', { MemoryMB: int, MemoryMaxMB: int }),
      Networks: unused,
    }),
  ),
})

const NOTHING: Resources = {
  CPU: 0,
  Cores: 0,
  Devices: null,
  DiskMB: 0,
  IOPS: 0,
  MemoryMB: 0,
  MemoryMaxMB: 0,
  NUMA: null,
  Networks: null,
  SecretsMB: 0,
}

export function allocatedResources(group: TaskGroup): Of<typeof allocatedResourcesShape> {
  return {
    Shared: { DiskMB: group.EphemeralDisk.SizeMB, Networks: null, Ports: null },
    TaskLifecycles: byTask(group, ({ Lifecycle }) => Lifecycle),
    Tasks: byTask(group, ({ Resources: { CPU, MemoryMB } }) => ({
      Cpu: { CpuShares: CPU, ReservedCores: null },
      Devices: null,
      Memory: { MemoryMB, MemoryMaxMB: 0 },
      Networks: null,
    })),
  }
}

export function sharedResources({ EphemeralDisk }: TaskGroup): Resources {
  return { ...NOTHING, DiskMB: EphemeralDisk.SizeMB }
}

export function taskResources(group: TaskGroup): Record<string, Resources> {
  return byTask(group, ({ Resources: { CPU, MemoryMB } }) => ({ ...NOTHING, CPU, MemoryMB }))
}

export function totalResources(group: TaskGroup): Resources {
  const sum = (field: 'CPU' | 'MemoryMB'): number =>
    group.Tasks.reduce((total, task) => total + task.Resources[field], 0)
  return { ...sharedResources(group), CPU: sum('CPU'), MemoryMB: sum('MemoryMB'), MemoryMaxMB: sum('MemoryMB') }
}

function byTask<T>({ Tasks }: TaskGroup, valueOf: (task: Task) => T): Record<string, T> {
  return Object.fromEntries(Tasks.map((task) => [task.Name, valueOf(task)]))
}
