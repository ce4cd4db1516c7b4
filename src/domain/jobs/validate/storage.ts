import { posix } from 'node:path'
import { goQuote } from '../../../lang/go-text.ts'
import type { PluginConfig, VolumeMount, VolumeRequest } from '../blocks/storage.ts'
import { runsOnEveryNode, type Job, type Task, type TaskGroup } from '../job.ts'
import { advised, nested, type Problems } from './problem.ts'

const PLUGIN_TYPES = ['node', 'controller', 'monolith']
const PROPAGATION_MODES = ['', 'private', 'host-to-task', 'bidirectional']
const HOST_ACCESS_MODES = /^(single-node-(reader-only|writer|single-writer|multi-writer))?$/

export function* volumeProblems(volume: VolumeRequest, group: TaskGroup, job: Job): Problems {
  if (volume.Source === '') yield advised('volume has an empty source', "Set the volume's `source` to a volume's ID.")
  if (volume.PerAlloc) {
    if (runsOnEveryNode(job)) yield 'volume cannot be per_alloc for system or sysbatch jobs'
    if (group.Update && group.Update.Canary > 0) yield 'volume cannot be per_alloc when canaries are in use'
    if (volume.Sticky) yield 'volume cannot be per_alloc and sticky at the same time'
  }
  yield* volume.Type === 'csi' ? csiVolumeProblems(volume, group.Count) : hostVolumeProblems(volume)
}

function* csiVolumeProblems(volume: VolumeRequest, count: number): Problems {
  const { AccessMode, AttachmentMode } = volume
  if (AttachmentMode === '') {
    yield advised('CSI volumes must have an attachment mode', 'Set `attachment_mode` to file-system or block-device.')
  }
  if (AttachmentMode === 'block-device' && volume.MountOptions) {
    yield advised('block devices cannot have mount options', 'Remove `mount_options`, or attach it as a file-system.')
  }
  if (AccessMode === '') {
    yield advised('CSI volumes must have an access mode', 'Set `access_mode`, for example to single-node-writer.')
  }
  yield* readOnlyProblems(volume)

  const soleUser = soleUserOf(volume)
  if (soleUser && count > 1 && !volume.PerAlloc) {
    yield advised(
      `volume with ${AccessMode} access mode allows only one ${soleUser}`,
      `All ${count} allocations would share the volume: set \`count = 1\`, \`per_alloc = true\` or a wider access mode.`,
    )
  }
}

function soleUserOf({ AccessMode, ReadOnly }: VolumeRequest): string | undefined {
  if (AccessMode === 'single-node-reader-only') return 'reader'
  if (AccessMode === 'single-node-writer') return 'reader or writer'
  return AccessMode === 'multi-node-single-writer' && !ReadOnly ? 'writer' : undefined
}

function* readOnlyProblems({ AccessMode, ReadOnly }: VolumeRequest): Problems {
  if (ReadOnly || !/^(single|multi)-node-reader-only$/.test(AccessMode)) return
  yield advised(`${AccessMode} volumes must be read-only`, 'Set `read_only = true`, or choose a mode with a writer.')
}

function* hostVolumeProblems(volume: VolumeRequest): Problems {
  if (volume.MountOptions) yield 'host volumes cannot have mount options'
  if (HOST_ACCESS_MODES.test(volume.AccessMode)) yield* readOnlyProblems(volume)
  else yield `host volumes cannot be mounted with ${volume.AccessMode} access mode`
}

export function* mountProblems({ VolumeMounts }: Task, { Volumes }: TaskGroup): Problems {
  for (const [at, mount] of (VolumeMounts ?? []).entries()) {
    if (!Object.hasOwn(Volumes ?? {}, mount.Volume)) {
      yield advised(
        `Volume Mount (${at}) references undefined volume ${mount.Volume}`,
        `Give the group a \`volume ${goQuote(mount.Volume)}\` block with \`type = "csi"\`.`,
      )
    }
    yield* nested(`Volume Mount (${at}) is invalid: "`, mountOptionProblems(mount), '"')
  }
}

function* mountOptionProblems({ Volume, PropagationMode, SELinuxLabel }: VolumeMount): Problems {
  if (Volume === '') yield 'volume mount references an empty volume'
  if (!PROPAGATION_MODES.includes(PropagationMode)) {
    yield `volume mount has an invalid propagation mode: ${goQuote(PropagationMode)}`
  }
  if (!['', 'z', 'Z'].includes(SELinuxLabel))
    yield `volume mount has an invalid SELinux label: ${goQuote(SELinuxLabel)}`
}

export function* pluginProblems({ ID, Type, MountDir, StagePublishBaseDir }: PluginConfig): Problems {
  if (ID === '') yield advised('CSIPluginConfig must have a non-empty PluginID', 'Set `id` in the `csi_plugin` block.')
  if (!PLUGIN_TYPES.includes(Type)) {
    yield `CSIPluginConfig PluginType must be one of 'node', 'controller', or 'monolith', got: "${Type}"`
  }
  if (isWithin(MountDir, StagePublishBaseDir)) {
    const got = `StagePublishBaseDir="${StagePublishBaseDir}" MountDir="${MountDir}"`
    yield advised(
      `CSIPluginConfig StagePublishBaseDir must not be a subdirectory of MountDir, got: ${got}`,
      'Move `stage_publish_base_dir` out of `mount_dir`.',
    )
  }
}

function isWithin(directory: string, path: string): boolean {
  return posix.join(path, '/').startsWith(posix.join(directory, '/'))
}
