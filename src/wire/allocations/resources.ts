// What an allocation shows of the resources that it has on its node.
import { memoryOf, type Reservation } from '../../domain/allocations/reservation.ts'
import type { Task, TaskGroup } from '../../domain/jobs/job.ts'
import { anything, int, record, slice, string, struct, type Of } from '../../lang/shape/shape.ts'
import { groupNetworks, networkShape, portMappings, portMappingShape, taskNetworks } from './networks.ts'

const networks = slice(networkShape)

export const resourcesShape = struct('structs.Resources', {
  CPU: int,
  Cores: int,
  Devices: slice(anything),
  DiskMB: int,
  IOPS: int,
  MemoryMB: int,
  MemoryMaxMB: int,
  NUMA: anything,
  Networks: networks,
  SecretsMB: int,
})
type Resources = Of<typeof resourcesShape>

export const allocatedResourcesShape = struct('structs.AllocatedResources', {
  Shared: struct('structs.AllocatedSharedResources', {
    DiskMB: int,
    Networks: networks,
    Ports: slice(portMappingShape),
  }),
  TaskLifecycles: record(anything),
  Tasks: record(
    struct('structs.AllocatedTaskResources', {
      Cpu: struct('structs.AllocatedCpuResources', { CpuShares: int, ReservedCores: slice(int) }),
      Devices: slice(
        struct('structs.AllocatedDeviceResource', {
          DeviceIDs: slice(string),
          Name: string,
          Type: string,
          Vendor: string,
        }),
      ),
      Memory: struct('structs.AllocatedMemoryResources', { MemoryMB: int, MemoryMaxMB: int }),
      Networks: networks,
    }),
  ),
})

export const NO_RESOURCES: Resources = {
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

export function allocatedResources(group: TaskGroup, reservation: Reservation): Of<typeof allocatedResourcesShape> {
  const { disk, devices = [] } = reservation
  return {
    Shared: { DiskMB: disk, Networks: groupNetworks(group, reservation), Ports: portMappings(reservation) },
    TaskLifecycles: byTask(group, ({ Lifecycle }) => Lifecycle),
    Tasks: byTask(group, (task) => {
      const { CPU, MemoryMB, Networks } = resourcesOfTask(task, reservation)
      const own = devices.filter((each) => each.task === task.Name)
      const Devices = own.map(({ ids, model, type, vendor }) => ({
        DeviceIDs: ids,
        Name: model,
        Type: type,
        Vendor: vendor,
      }))
      return {
        Cpu: { CpuShares: CPU, ReservedCores: coresOf(task, reservation)?.ids ?? null },
        Devices: Devices.length > 0 ? Devices : null,
        Memory: { MemoryMB, MemoryMaxMB: 0 },
        Networks,
      }
    }),
  }
}

export function sharedResources(group: TaskGroup, reservation: Reservation): Resources {
  return { ...NO_RESOURCES, DiskMB: reservation.disk, Networks: groupNetworks(group, reservation) }
}

export function taskResources(group: TaskGroup, reservation: Reservation): Record<string, Resources> {
  return byTask(group, (task) => resourcesOfTask(task, reservation))
}

/** A plain sum, though tasks that never run together do not take that much of the node. */
export function totalResources(group: TaskGroup, reservation: Reservation): Resources {
  const parts = [...Object.values(taskResources(group, reservation)), sharedResources(group, reservation)]
  const sum = (field: 'CPU' | 'Cores' | 'DiskMB' | 'MemoryMB'): number =>
    parts.reduce((total, part) => total + part[field], 0)
  const Networks = parts.flatMap((part) => part.Networks ?? [])
  return {
    ...NO_RESOURCES,
    CPU: sum('CPU'),
    Cores: sum('Cores'),
    DiskMB: sum('DiskMB'),
    MemoryMB: sum('MemoryMB'),
    MemoryMaxMB: sum('MemoryMB'),
    Networks: Networks.length > 0 ? Networks : null,
  }
}

function resourcesOfTask(task: Task, reservation: Reservation): Resources {
  const { cpu = task.Resources.CPU, ids = [] } = coresOf(task, reservation) ?? {}
  return {
    ...NO_RESOURCES,
    CPU: cpu,
    Cores: ids.length,
    MemoryMB: memoryOf(task),
    Networks: taskNetworks(task, reservation),
  }
}

function coresOf({ Name }: Task, { cores }: Reservation): NonNullable<Reservation['cores']>[number] | undefined {
  return cores?.find(({ task }) => task === Name)
}

function byTask<T>({ Tasks }: TaskGroup, valueOf: (task: Task) => T): Record<string, T> {
  return Object.fromEntries(Tasks.map((task) => [task.Name, valueOf(task)]))
}
