import { InputError } from '../../../lang/input-error.ts'
import { bool, converted, nullable, slice, string, struct, type Of } from '../../../lang/shape/shape.ts'
import { blocks, duration, emptyAs, SECOND, unsetAs } from './fields.ts'

/** A group's `volume` block. Nomad accepts any text as a mode. */
export const volumeRequest = struct('api.VolumeRequest', {
  Name: string,
  Type: string,
  Source: string,
  ReadOnly: bool,
  Sticky: bool,
  AccessMode: string,
  AttachmentMode: string,
  MountOptions: nullable(struct('api.CSIMountOptions', { FSType: string, MountFlags: slice(string) })),
  PerAlloc: bool,
})
export type VolumeRequest = Of<typeof volumeRequest>

/** A task's `volume_mount` block. `Volume` is a key of the group's `Volumes`. */
const volumeMount = struct('api.VolumeMount', {
  Volume: string,
  Destination: string,
  ReadOnly: bool,
  PropagationMode: unsetAs(string, 'private'),
  SELinuxLabel: string,
})
export type VolumeMount = Of<typeof volumeMount>

const sentMounts = blocks(
  struct(volumeMount.name, { ...volumeMount.fields, Volume: nullable(string), Destination: nullable(string) }),
)

/** Nomad drops a mount that names no volume without a word, and never takes a job whose mount has no destination. */
export const volumeMounts = converted(sentMounts, (sent): VolumeMount[] | null => {
  const mounts = (sent ?? []).flatMap((mount) => {
    const { Volume, Destination } = mount
    if (Volume === null) return []
    if (Destination !== null) return [{ ...mount, Volume, Destination }]
    throw new InputError('a volume mount has no destination', 'Give each `volume_mount` block its `destination`.')
  })
  return mounts.length > 0 ? mounts : null
})

/** A task's `csi_plugin` block. */
export const pluginConfig = struct('api.TaskCSIPluginConfig', {
  ID: string,
  Type: string,
  MountDir: emptyAs(string, '/csi'),
  StagePublishBaseDir: emptyAs(string, '/local/csi'),
  HealthTimeout: emptyAs(duration, 30 * SECOND),
})
export type PluginConfig = Of<typeof pluginConfig>
