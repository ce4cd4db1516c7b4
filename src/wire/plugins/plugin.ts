import type { Allocation } from '../../domain/allocations/allocation.ts'
import type { Plugin, PluginInstance, PluginRole } from '../../domain/plugins/plugin.ts'
import { groupBy } from '../../lang/collections.ts'
import { bool, int, int64, record, slice, string, struct, type Of } from '../../lang/shape/shape.ts'
import { unixNanos } from '../../lang/time.ts'
import { allocationStub, allocationStubShape } from '../allocations/allocation.ts'
import { instancesBy, instanceShape } from './instances.ts'

const stubFields = {
  ControllerRequired: bool,
  ControllersExpected: int,
  ControllersHealthy: int,
  CreateIndex: int,
  ID: string,
  ModifyIndex: int,
  NodesExpected: int,
  NodesHealthy: int,
  Provider: string,
}

export const pluginStubShape = struct('structs.CSIPluginListStub', stubFields)

/** By namespace, and then by job. */
const jobsShape = record(record(struct('structs.JobDescription', { Expected: int, ID: string, Namespace: string })))

export const pluginShape = struct('structs.CSIPlugin', {
  ...stubFields,
  Allocations: slice(allocationStubShape),
  ControllerJobs: jobsShape,
  Controllers: record(instanceShape),
  CreateTime: int64,
  ModifyTime: int64,
  NodeJobs: jobsShape,
  Nodes: record(instanceShape),
  Version: string,
})

export function pluginStub(plugin: Plugin): Of<typeof pluginStubShape> {
  return {
    ControllerRequired: plugin.controllerRequired,
    ControllersExpected: plugin.controllersExpected,
    ControllersHealthy: plugin.controllersHealthy,
    CreateIndex: plugin.createIndex,
    ID: plugin.id,
    ModifyIndex: plugin.modifyIndex,
    NodesExpected: plugin.nodesExpected,
    NodesHealthy: plugin.nodesHealthy,
    Provider: plugin.provider,
  }
}

export function pluginReply(
  plugin: Plugin,
  instances: readonly PluginInstance[],
  allocations: readonly Allocation[] | null,
): Of<typeof pluginShape> {
  return {
    Allocations: allocations?.length ? allocations.map(allocationStub) : null,
    ControllerJobs: jobsReply(plugin, 'controller'),
    ControllerRequired: plugin.controllerRequired,
    Controllers: instancesBy('nodeId', 'controller', instances),
    ControllersExpected: plugin.controllersExpected,
    ControllersHealthy: plugin.controllersHealthy,
    CreateIndex: plugin.createIndex,
    CreateTime: unixNanos(plugin.createTime),
    ID: plugin.id,
    ModifyIndex: plugin.modifyIndex,
    ModifyTime: unixNanos(plugin.modifyTime),
    NodeJobs: jobsReply(plugin, 'node'),
    Nodes: instancesBy('nodeId', 'node', instances),
    NodesExpected: plugin.nodesExpected,
    NodesHealthy: plugin.nodesHealthy,
    Provider: plugin.provider,
    Version: plugin.version,
  }
}

function jobsReply(plugin: Plugin, role: PluginRole): Of<typeof jobsShape> {
  const inRole = plugin.jobs.filter((job) => job.role === role)
  const byNamespace = [...groupBy(inRole, ({ namespace }) => namespace)].map(([Namespace, jobs]) => {
    const described = jobs.map(({ id, expected }) => [id, { Expected: expected, ID: id, Namespace }] as const)
    return [Namespace, Object.fromEntries(described)] as const
  })
  const vacated = (plugin.vacated ?? []).flatMap((place) =>
    place.role === role ? [[place.namespace, {}] as const] : [],
  )
  return Object.fromEntries([...vacated, ...byNamespace])
}
