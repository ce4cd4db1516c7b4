import { bool, nullable, slice, string, struct, type Of } from '../../../lang/shape/shape.ts'
import { duration, emptyAs, SECOND, unsetAs } from './fields.ts'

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
export const volumeMount = struct('api.VolumeMount', {
  Volume: string,
  Destination: string,
  ReadOnly: bool,
  PropagationMode: unsetAs(string, 'private'),
  SELinuxLabel: string,
})
export type VolumeMount = Of<typeof volumeMount>

/** A task's `csi_plugin` block. */
export const pluginConfig = struct('api.TaskCSIPluginConfig', {
  ID: string,
  Type: string,
  MountDir: emptyAs(string, '/csi'),
  StagePublishBaseDir: emptyAs(string, '/local/csi'),
  HealthTimeout: emptyAs(duration, 30 * SECOND),
})
export type PluginConfig = Of<typeof pluginConfig>
