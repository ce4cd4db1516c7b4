// democratic-csi/democratic-csi. One image serves many backends, of which those on ZFS share a controller.
import { matching } from './forms.ts'
import { GIB, type Profile } from './profile.ts'

/** Settings that change which names and modes the driver takes. */
const OWN_RULES = /^[ \t"]*(access_modes|idTemplate|idHash)"?:/m

/** The configuration file names the backend. Where the job does not hold that file, the plugin's name is the only sign. */
function detection(protocol: string): Profile['detect'] {
  return {
    image: /democratic-?csi/,
    fits({ args, templates }, pluginId) {
      const settings = templates.join('\n')
      if (OWN_RULES.test(settings)) return false
      const backend = /(?:^|[{,])[ \t]*"?driver"?:[ \t]*["']?([a-z][\w-]*)/m.exec(settings)?.[1]
      if (backend) return new RegExp(`^(zfs-generic|freenas|freenas-api|truenas)-${protocol}$`).test(backend)
      const names = `${pluginId} ${/--csi-name[= ](\S+)/.exec(args.join(' '))?.[1] ?? ''}`.toLowerCase()
      return names.includes(protocol) && !/client|synology|manual/.test(names)
    },
  }
}

const ZFS = {
  options: {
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
  },
  ids: {
    volume: '{name}',
    snapshot: '{volume}@{name}',
    variants: [{ with: [{ key: 'detachedSnapshots', value: 'true' }], snapshot: '{volume}/{name}' }],
    nameForm: matching(
      /^[a-z\d][\w-]{0,127}$/i,
      'up to 128 letters, digits, "_" and "-", and start with a letter or a digit',
    ),
    snapshotNameForm: matching(/^[\w:.+-]+$/, 'made of letters, digits, "_", "-", ":", "." and "+"'),
  },
  repeatMustMatch: ['range'],
  parameters: { prefix: /^democratic-csi\.org\/([^/]+\/)?/ },
  dependents: {
    snapshotForm: /@/,
    cloneUnless: { key: 'detachedVolumesFromVolumes', value: 'true' },
    restoreUnless: { key: 'detachedVolumesFromSnapshots', value: 'true' },
  },
  errors: {
    badName: ['INVALID_ARGUMENT', 'name "{name}" has invalid characters, or is too long'],
    limitTooLow: ['OUT_OF_RANGE', 'required volume capacity is greater than limit'],
    unknownDiskAtRegister: ['NOT_FOUND', 'invalid volume_id: {volume}'],
  },
} as const

const NO_ATTACH_DRIVER = 'unknown/unsupported node_attach_driver: undefined'

/** As `zfs-generic-nfs`, with quotas on */
export const democraticNfs: Profile = {
  ...ZFS,
  options: {
    ...ZFS.options,
    provider: 'org.democratic-csi.nfs',
    nodeCapabilities: ['STAGE_UNSTAGE_VOLUME', 'GET_VOLUME_STATS'],
  },
  detect: detection('nfs'),
  sizes: { default: GIB, fillsLimit: true, ignoresSource: true },
  modes: [
    { attachment: 'block-device', error: ['INVALID_ARGUMENT', 'invalid access_type block'] },
    { fsTypeOtherThan: ['nfs', 'cifs'], error: ['INVALID_ARGUMENT', 'invalid fs_type {fsType}'] },
  ],
  contexts: {
    volume: {
      node_attach_driver: 'nfs',
      server: 'nas.example.com',
      share: '/mnt/tank/{name}',
      provisioner_driver: 'zfs-generic-nfs',
    },
    needed: {
      node_attach_driver: NO_ATTACH_DRIVER,
      server: 'missing server in volume_context',
      share: 'missing share in volume_context',
    },
  },
  errors: { ...ZFS.errors, deleteWithClones: ['FAILED_PRECONDITION', 'filesystem has dependent clones'] },
}

/** As `zfs-generic-iscsi`. Nothing keeps a second node from logging in to a disk's target. */
export const democraticIscsi: Profile = {
  ...ZFS,
  options: {
    ...ZFS.options,
    provider: 'org.democratic-csi.iscsi',
    nodeCapabilities: ['STAGE_UNSTAGE_VOLUME', 'GET_VOLUME_STATS', 'EXPAND_VOLUME'],
  },
  detect: detection('iscsi'),
  sizes: {
    default: GIB,
    fillsLimit: true,
    ignoresSource: true,
    unit: 16 * 1024,
    growsOnNode: ['file-system', 'block-device'],
  },
  modes: [
    {
      attachment: 'file-system',
      fsTypeOtherThan: ['btrfs', 'exfat', 'ext3', 'ext4', 'ext4dev', 'ntfs', 'vfat', 'xfs'],
      error: ['INVALID_ARGUMENT', 'invalid fs_type {fsType}'],
    },
    {
      access: ['multi-node-multi-writer'],
      attachment: 'file-system',
      error: ['INVALID_ARGUMENT', 'invalid access_mode, {MODE}'],
    },
  ],
  contexts: {
    volume: {
      node_attach_driver: 'iscsi',
      portal: 'nas.example.com:3260',
      portals: '',
      interface: '',
      iqn: 'iqn.2003-01.com.example.nas:{name}',
      lun: '0',
      provisioner_driver: 'zfs-generic-iscsi',
    },
    needed: { node_attach_driver: NO_ATTACH_DRIVER, iqn: 'missing iqn in volume_context' },
  },
  // The driver knows only ZFS's words for a file system, and passes these on as they are.
  errors: { ...ZFS.errors, deleteWithClones: ['INTERNAL', "cannot destroy '{volume}': volume has dependent clones"] },
}
