import { GIB, MIB, READERS, type Profile } from './profile.ts'

const ID = '0001-{length:clusterID}-{param:clusterID}-0000000000000002-{uuid}'

/** ceph/ceph-csi, with `--type=rbd` */
export const cephRbd: Profile = {
  options: {
    provider: 'rbd.csi.ceph.com',
    version: 'v3.12.0',
    capabilities: ['CREATE_DELETE_VOLUME', 'CREATE_DELETE_SNAPSHOT', 'CLONE_VOLUME', 'EXPAND_VOLUME'],
    nodeCapabilities: ['STAGE_UNSTAGE_VOLUME', 'EXPAND_VOLUME', 'GET_VOLUME_STATS', 'VOLUME_CONDITION'],
  },
  detect: {
    image: /cephcsi|ceph-csi/,
    fits: ({ args }) => !/-(type|drivername)[= ](cephfs|nfs|nvmeof)/.test(args.join(' ')),
  },
  ids: { volume: ID, snapshot: ID },
  sizes: { default: GIB, unit: GIB, smallUnit: MIB, growsOnNode: ['file-system'] },
  modes: [
    {
      access: ['multi-node-single-writer', 'multi-node-multi-writer'],
      attachment: 'file-system',
      error: ['INVALID_ARGUMENT', 'multi node access modes are only supported on rbd `block` type volumes'],
    },
    {
      access: READERS,
      unless: { hasSource: true },
      error: ['INVALID_ARGUMENT', 'readOnly accessMode is supported only with content source'],
    },
  ],
  confirms: ['single-node-writer'],
  sharing: ['request'],
  repeatMustMatch: ['size'],
  parameters: {
    required: [
      { keys: ['clusterID'], text: 'empty cluster ID to provision volume from' },
      { keys: ['pool', 'topologyConstrainedPools'], text: 'missing or empty pool name to provision volume from' },
    ],
    pairs: [['stripeUnit', 'stripeCount']],
  },
  secrets: {
    none: 'provided secret is empty',
    required: { userID: "missing ID field 'userID' in secrets", userKey: "missing key field 'userKey' in secrets" },
    calls: {
      CreateVolume: 'INVALID_ARGUMENT',
      DeleteVolume: 'INVALID_ARGUMENT',
      ControllerExpandVolume: 'INVALID_ARGUMENT',
      NodeStageVolume: 'INVALID_ARGUMENT',
      CreateSnapshot: 'INTERNAL',
      DeleteSnapshot: 'INTERNAL',
    },
  },
  contexts: {
    echoes: 'all',
    volume: { pool: '{param:pool}', journalPool: '{param:pool}', imageName: 'csi-vol-{uuid}' },
    needed: { clusterID: 'missing required parameter clusterID', pool: 'missing required parameter pool' },
  },
  errors: {
    unpairedParameter: ['INVALID_ARGUMENT', '{key} must be specified'],
    smallerThanSource: ['INVALID_ARGUMENT', 'volume size {bytes} is smaller than source volume size {sourceBytes}'],
    unknownDiskAtMount: ['INTERNAL', 'error generating volume {volume}: image not found'],
    deleteAttached: ['INTERNAL', 'rbd {param:imageName} is still being used'],
    secondNode: ['INTERNAL', 'rbd image {param:pool}/{param:imageName} is still being used'],
  },
}
