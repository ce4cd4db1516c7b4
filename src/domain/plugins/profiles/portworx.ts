import { GIB, MULTI_NODE, type Profile } from './profile.ts'

/** libopenstorage/openstorage, which is the open layer in front of Portworx */
export const portworx: Profile = {
  options: {
    provider: 'pxd.portworx.com',
    version: '1.1.0',
    capabilities: [
      'CREATE_DELETE_VOLUME',
      'GET_CAPACITY',
      'CREATE_DELETE_SNAPSHOT',
      'LIST_SNAPSHOTS',
      'CLONE_VOLUME',
      'EXPAND_VOLUME',
      'VOLUME_CONDITION',
      'GET_VOLUME',
    ],
    nodeCapabilities: ['GET_VOLUME_STATS', 'VOLUME_CONDITION'],
  },
  detect: { image: /portworx\/(oci-monitor|px-)/ },
  ids: { volume: '1{digits:17}', snapshot: '1{digits:17}', node: '{uuid}' },
  sizes: { default: GIB, unit: GIB },
  modes: [
    {
      on: ['creation', 'validation'],
      access: MULTI_NODE,
      beside: { attachment: 'block-device' },
      unless: { parameter: { key: 'backend', value: 'pure_block' } },
      error: ['INVALID_ARGUMENT', 'Shared raw block volumes are not supported'],
    },
  ],
  sharing: ['disk'],
  repeatMustMatch: ['size', 'source'],
  contexts: {
    volume: {
      parent: '{source}',
      secure: 'false',
      shared: 'false',
      sharedv4: '{isShared}',
      readonly: 'false',
      attached: 'ATTACH_STATE_INTERNAL_SWITCH',
      state: 'VOLUME_STATE_DETACHED',
      error: '',
    },
  },
  errors: {
    unknownDisk: ['NOT_FOUND', 'Volume id {volume} not found'],
    unknownDiskAtRegister: ['NOT_FOUND', 'Volume id {volume} not found'],
    unknownDiskAtMount: ['NOT_FOUND', 'Volume id {volume} not found'],
    deleteAttached: ['ABORTED', 'Unable to delete volume with id {volume}: it is attached to {nodes}'],
    secondNode: ['ALREADY_EXISTS', 'Volume is attached on another node'],
  },
}
