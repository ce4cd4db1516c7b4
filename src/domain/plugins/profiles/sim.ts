import { GIB, type Profile } from './profile.ts'

/** The default: it can do everything, and refuses little. */
export const sim: Profile = {
  options: {
    provider: 'sim.csi.example.com',
    version: '1.0.0',
    capabilities: [
      'CREATE_DELETE_VOLUME',
      'PUBLISH_UNPUBLISH_VOLUME',
      'LIST_VOLUMES',
      'CREATE_DELETE_SNAPSHOT',
      'LIST_SNAPSHOTS',
      'CLONE_VOLUME',
      'PUBLISH_READONLY',
      'EXPAND_VOLUME',
      'LIST_VOLUMES_PUBLISHED_NODES',
    ],
    nodeCapabilities: ['STAGE_UNSTAGE_VOLUME', 'EXPAND_VOLUME'],
    mounts: false,
  },
  isLenient: true,
  ids: { volume: 'vol-{name}', snapshot: 'snap-{name}' },
  zoneKeys: 'any',
  sizes: { default: GIB, growsOnNode: ['file-system', 'block-device'] },
  repeatMustMatch: ['minimum'],
  contexts: { publish: { device: '/dev/disk/by-id/{volume}' } },
  errors: {
    repeatedName: ['ALREADY_EXISTS', 'volume {name} exists with a smaller capacity'],
    limitBelowSource: ['OUT_OF_RANGE', 'the source has {sourceBytes} bytes'],
    deleteAttached: ['FAILED_PRECONDITION', 'volume {volume} is attached'],
  },
}
