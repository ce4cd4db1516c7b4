import { listOf, NOT_EMPTY, type Form } from './forms.ts'
import { GIB, MIB, READERS, type Profile, type ValueRule } from './profile.ts'

const ID = '0001-{length:clusterID}-{param:clusterID}-0000000000000002-{uuid}'

const FEATURES = listOf(
  /^(layering|exclusive-lock|object-map|fast-diff|journaling|deep-flatten)$/,
  'a list of layering, exclusive-lock, object-map, fast-diff, journaling and deep-flatten, with commas and no spaces',
)

function featureNeeds(feature: string, needed: string): ValueRule {
  const form: Form = {
    description: `a list that has ${needed} if it has ${feature}`,
    test: (list) => !list.includes(feature) || list.includes(needed),
  }
  return { keys: ['imageFeatures'], form, text: `feature ${feature} requires ${needed} to be set` }
}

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
      on: ['creation'],
      access: READERS,
      unless: { hasSource: true },
      error: ['INVALID_ARGUMENT', 'readOnly accessMode is supported only with content source'],
    },
    {
      on: ['creation'],
      access: ['multi-node-single-writer', 'multi-node-multi-writer'],
      attachment: 'file-system',
      unless: { beside: [{ access: ['single-node-writer', ...READERS] }, { attachment: 'block-device' }] },
      error: ['INVALID_ARGUMENT', 'multi node access modes are only supported on rbd `block` type volumes'],
    },
    {
      on: ['mount'],
      access: ['multi-node-multi-writer'],
      attachment: 'file-system',
      error: ['INVALID_ARGUMENT', 'rbd: RWX access mode request is only valid for volumes with access type `block`'],
    },
  ],
  confirms: ['single-node-writer'],
  sharing: ['request'],
  sharedModes: ['multi-node-reader-only', 'multi-node-multi-writer'],
  repeatMustMatch: ['minimum'],
  parameters: {
    required: [
      { keys: ['clusterID'], text: 'empty cluster ID to provision volume from' },
      { keys: ['pool', 'topologyConstrainedPools'], text: 'missing or empty pool name to provision volume from' },
    ],
    values: [
      { keys: ['dataPool'], form: NOT_EMPTY, text: 'empty datapool name to provision volume from' },
      { keys: ['radosNamespace'], form: NOT_EMPTY, text: 'empty namespace name to provision volume from' },
      { keys: ['volumeNamePrefix'], form: NOT_EMPTY, text: 'empty volume name prefix to provision volume from' },
      { keys: ['imageFeatures'], form: NOT_EMPTY, text: 'empty imageFeatures parameter' },
      { keys: ['imageFeatures'], form: FEATURES, text: 'invalid feature in {value}' },
      featureNeeds('object-map', 'exclusive-lock'),
      featureNeeds('fast-diff', 'object-map'),
      featureNeeds('journaling', 'exclusive-lock'),
    ],
    pairs: [
      {
        key: 'stripeUnit',
        needs: { key: 'stripeCount' },
        text: 'stripeCount must be specified when {key} is specified',
      },
      {
        key: 'stripeCount',
        needs: { key: 'stripeUnit' },
        text: 'stripeUnit must be specified when {key} is specified',
      },
    ],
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
    alternative: { key: 'key', exceptFor: ['CreateSnapshot', 'DeleteSnapshot'] },
  },
  contexts: {
    echoes: 'all',
    volume: { pool: '{param:pool}', journalPool: '{param:pool}', imageName: 'csi-vol-{uuid}' },
    // Any other volume has its cluster and its pool in its ID.
    neededWith: {
      setting: { key: 'staticVolume', value: 'true', spellings: /^([1tT]|true|True|TRUE)$/ },
      keys: {
        pool: ['INTERNAL', 'empty pool name or topologyConstrainedPools to provision volume'],
        clusterID: ['INTERNAL', 'clusterID must be set'],
      },
    },
  },
  errors: {
    smallerThanSource: ['INVALID_ARGUMENT', 'volume size {bytes} is smaller than source volume size {sourceBytes}'],
    unknownDiskAtMount: ['INTERNAL', 'error generating volume {volume}: image not found'],
    deleteAttached: ['INTERNAL', 'rbd {param:imageName} is still being used'],
    secondNode: ['INTERNAL', 'rbd image {param:pool}/{param:imageName} is still being used'],
  },
}
