// What a task's driver would mount, before any SELinux label.
import type { Json } from '../../lang/shape/shape.ts'
import type { PluginConfig } from './blocks/storage.ts'
import type { Task, TaskGroup, VolumeRequest } from './job.ts'

/** Where a node keeps its plugins' sockets, and the volumes that they stage and publish. */
export const CSI_DIRECTORY = '/var/lib/nomad/client/csi'

const PROPAGATION_OPTIONS = new Map([
  ['host-to-task', 'rslave'],
  ['bidirectional', 'rshared'],
])

export interface Mount {
  source: string
  destination: string
  /** Such as `ro`. A writable, private mount has none. */
  options: string[]
  /** The `selinux_label` that the job itself gives the mount. */
  label?: string
}

/** Gives the path on the node at which a volume is published. */
export type VolumePath = (volume: VolumeRequest) => string

export function usesContainers({ Driver }: Task): boolean {
  return Driver === 'docker' || Driver === 'podman'
}

/** A raw_exec task has no file system of its own to mount into. */
export function canMount({ Driver }: Task): boolean {
  return Driver !== 'raw_exec'
}

/** A volume that Nomad claims for writing is safe from its tasks if they mount it, and all do so read-only. */
export function isWritable({ Tasks, Volumes }: TaskGroup, request: VolumeRequest): boolean {
  const mounts = Tasks.flatMap(({ VolumeMounts }) => VolumeMounts ?? []).filter(
    ({ Volume }) => Volumes?.[Volume] === request,
  )
  return !request.ReadOnly && (mounts.length === 0 || mounts.some(({ ReadOnly }) => !ReadOnly))
}

export function mountsOf(task: Task, group: TaskGroup, pathOf: VolumePath): Mount[] {
  return [
    ...(usesContainers(task) ? configuredBinds(task) : []),
    ...volumeMounts(task, group, pathOf),
    ...(task.CSIPluginConfig ? pluginMounts(task.CSIPluginConfig) : []),
  ]
}

function volumeMounts({ VolumeMounts }: Task, { Volumes }: TaskGroup, pathOf: VolumePath): Mount[] {
  return (VolumeMounts ?? []).flatMap(({ Volume, Destination, ReadOnly, PropagationMode, SELinuxLabel }) => {
    const volume = Volumes?.[Volume]
    if (!volume) return []
    const propagation = PROPAGATION_OPTIONS.get(PropagationMode)
    const options = [...(ReadOnly || volume.ReadOnly ? ['ro'] : []), ...(propagation ? [propagation] : [])]
    return { source: pathOf(volume), destination: Destination, options, label: SELinuxLabel }
  })
}

function pluginMounts({ ID, Type, MountDir, StagePublishBaseDir }: PluginConfig): Mount[] {
  const socket = { source: `${CSI_DIRECTORY}/plugins/${ID}`, destination: MountDir, options: ['rshared'] }
  const staging = { source: `${CSI_DIRECTORY}/${Type}/${ID}`, destination: StagePublishBaseDir, options: ['rshared'] }
  const devices = { source: '/dev', destination: '/dev', options: [] }
  return Type === 'controller' ? [socket, devices] : [socket, staging, devices]
}

// A driver's config may hold anything, and whatever is not a bind is passed over.
function configuredBinds({ Config }: Task): Mount[] {
  const items = (key: string): Json[] => [Config?.[key] ?? []].flat()
  return [...items('volumes').flatMap(bindFromText), ...[...items('mount'), ...items('mounts')].flatMap(bindFromBlock)]
}

/** `volumes = ["/source:/destination:ro"]` */
function bindFromText(text: Json): Mount[] {
  const [source, destination, options] = typeof text === 'string' ? text.split(':') : []
  return source && destination ? [{ source, destination, options: options ? options.split(',') : [] }] : []
}

/** `mount { type = "bind", source = "/source", target = "/destination", readonly = true }` */
function bindFromBlock(block: Json): Mount[] {
  if (block === null || typeof block !== 'object' || Array.isArray(block)) return []
  const { type, source, target, readonly } = block
  if (type !== 'bind' || typeof source !== 'string' || typeof target !== 'string') return []
  return [{ source, destination: target, options: isSwitchedOn(readonly) ? ['ro'] : [] }]
}

/** HCL lets a driver's switch be written as `true` or `"true"`. */
export function isSwitchedOn(value: Json | undefined): boolean {
  return value === true || value === 'true'
}
