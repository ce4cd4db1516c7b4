import { GIB, type Profile } from './profile.ts'

/** democratic-csi/democratic-csi, as `zfs-generic-nfs` with quotas on */
export const democraticNfs: Profile = {
  options: {
    provider: 'org.democratic-csi.nfs',
    version: '1.9.0',
    capabilities: [
      'CREATE_DELETE_VOLUME',
      'LIST_VOLUMES',
      'GET_CAPACITY',
      'CREATE_DELETE_SNAPSHOT',
      'LIST_SNAPSHOTS',
      'CLONE_VOLUME',
      'EXPAND_VOLUME',
      'GET_VOLUME',
    ],
    nodeCapabilities: ['STAGE_UNSTAGE_VOLUME', 'GET_VOLUME_STATS'],
  },
  detect: { image: /democratic-csi/, unless: /iscsi|nvmeof|smb|hostpath/i },
  ids: {
    volume: '{name}',
    snapshot: '{volume}@{name}',
    variants: [{ parameters: ['detachedSnapshots'], snapshot: '{volume}/{name}' }],
    nameForm: /^[a-z\d][\w-]{0,127}$/i,
  },
  sizes: { default: GIB, fillsLimit: true },
  modes: [
    { attachment: 'block-device', error: ['INVALID_ARGUMENT', 'invalid access_type block'] },
    { fsTypeOtherThan: ['nfs', 'cifs'], error: ['INVALID_ARGUMENT', 'invalid fs_type {fsType}'] },
  ],
  repeatMustMatch: ['range'],
  parameters: { defaults: { detachedSnapshots: 'false' } },
  contexts: {
    volume: {
      node_attach_driver: 'nfs',
      server: 'nas.example.com',
      share: '/mnt/tank/{name}',
      provisioner_driver: 'zfs-generic-nfs',
    },
    needed: {
      node_attach_driver: 'unknown/unsupported node_attach_driver: undefined',
      server: 'missing server in volume_context',
      share: 'missing share in volume_context',
    },
  },
  deletesSnapshotsWithVolume: true,
  errors: {
    badName: ['INVALID_ARGUMENT', 'name "{name}" has invalid characters, or is too long'],
    limitTooLow: ['OUT_OF_RANGE', 'required_bytes is greater than limit_bytes'],
    limitBelowSource: ['OUT_OF_RANGE', 'the source has {sourceBytes} bytes'],
    unknownDiskAtRegister: ['NOT_FOUND', 'invalid volume_id: {volume}'],
    deleteWithClones: ['FAILED_PRECONDITION', 'filesystem has dependent clones'],
  },
}
