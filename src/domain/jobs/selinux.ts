// How the docker and podman drivers label a task's mounts on an SELinux node, and when that stops the task.
import { posix } from 'node:path'
import type { TaskFailure } from '../allocations/task-states.ts'
import type { Quirk } from '../quirks.ts'
import type { Task, TaskGroup } from './job.ts'
import { isSwitchedOn, mountsOf, usesContainers, type Mount, type VolumePath } from './mounts.ts'

export interface Host {
  /** The node's label, such as `z`, if it has one. */
  label: string | undefined
  quirks: { has(quirk: Quirk): boolean }
}

export interface LabelledMount {
  task: string
  source: string
  destination: string
  /** As the driver writes them, such as `ro,z`. */
  options: string
}

export function labelledMounts(task: Task, group: TaskGroup, host: Host, pathOf: VolumePath): LabelledMount[] {
  return mountsOf(task, group, pathOf).map((mount) => {
    const { source, destination, options } = mount
    const label = labelOf(mount, task, host)
    const others = options.filter((option) => option !== label).join(',')
    return { task: task.Name, source, destination, options: [others, label].filter(Boolean).join(joint(task, host)) }
  })
}

/** Why the task's container would not start on the node, if it would not. */
export function driverFailure(task: Task, group: TaskGroup, host: Host): TaskFailure | undefined {
  const sourceOf: VolumePath = ({ Source }) => Source
  const invalid = labelledMounts(task, group, host, sourceOf).find(({ options }) => options.includes(':'))
  if (invalid) {
    const { source, destination, options } = invalid
    return {
      type: 'Driver Failure',
      message: `failed to create container: invalid bind mount specification '${source}:${destination}:${options}'`,
      hint: `The quirk docker-label-after-colon wrote "${options}" for task "${task.Name}". Switch it off to get a comma.`,
    }
  }

  const isDevices = ({ source }: Mount): boolean => posix.join(source, '/') === '/dev/'
  if (!mountsOf(task, group, sourceOf).some((mount) => isDevices(mount) && labelOf(mount, task, host))) return undefined
  const fix = isPrivileged(task)
    ? 'It already has `privileged = true`, which the quirk relabel-privileged-mounts ignores: switch the quirk off.'
    : 'Set `privileged = true` in its config, for a controller too.'
  return {
    type: 'Driver Failure',
    message: 'failed to create container: SELinux relabeling of /dev is not allowed',
    hint: `Task "${task.Name}" mounts /dev, as every CSI plugin does, and the node would relabel it. ${fix}`,
  }
}

function labelOf(mount: Mount, task: Task, host: Host): string | undefined {
  if (!usesContainers(task)) return undefined
  const labelsEveryTask = task.Driver === 'podman' && host.quirks.has('relabel-privileged-mounts')
  return isPrivileged(task) && !labelsEveryTask ? undefined : mount.label || host.label
}

/** What stands between a mount's options and its label. */
function joint({ Driver }: Task, host: Host): string {
  return Driver === 'docker' && host.quirks.has('docker-label-after-colon') ? ':' : ','
}

function isPrivileged({ Config }: Task): boolean {
  return isSwitchedOn(Config?.privileged)
}
