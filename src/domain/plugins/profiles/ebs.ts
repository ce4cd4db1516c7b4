import { INTEGER, matching } from './forms.ts'
import {
  GIB,
  KUBERNETES_PARAMETERS,
  KUBERNETES_SNAPSHOT_PARAMETERS,
  READERS,
  type ErrorText,
  type Profile,
} from './profile.ts'

const NUMBERS = ['iops', 'iopsPerGB', 'throughput', 'volumeInitializationRate']
/** What the driver passes on to AWS, which holds a repeated request to it. */
const SENT = ['type', ...NUMBERS, 'encrypted', 'kmsKeyId', 'tagSpecification*']
const MKFS_SIZES = ['blockSize', 'inodeSize', 'bytesPerInode', 'numberOfInodes', 'ext4ClusterSize']
const FOR_NODE = [...MKFS_SIZES, 'ext4BigAlloc', 'ext4EncryptionSupport', 'blockAttachUntilInitialized']
const OTHERS = ['allowAutoIOPSPerGBIncrease', 'allowAutoIOPSIncreaseOnModify', 'fstype', 'blockExpress']
const SNAPSHOTTING = `fastSnapshotRestoreAvailabilityZones outpostArn lockMode lockDuration lockExpirationDate
  lockCoolOffPeriod tagSpecification*`.split(/\s+/)

const UNSUPPORTED: ErrorText = ['INVALID_ARGUMENT', 'Volume capabilities not supported']
const NOT_CREATED = 'Could not create volume "{name}"'

/** kubernetes-sigs/aws-ebs-csi-driver */
export const ebs: Profile = {
  options: {
    provider: 'ebs.csi.aws.com',
    version: 'v1.64.0',
    capabilities: [
      'CREATE_DELETE_VOLUME',
      'PUBLISH_UNPUBLISH_VOLUME',
      'CREATE_DELETE_SNAPSHOT',
      'LIST_SNAPSHOTS',
      'CLONE_VOLUME',
      'EXPAND_VOLUME',
    ],
    nodeCapabilities: ['STAGE_UNSTAGE_VOLUME', 'EXPAND_VOLUME', 'GET_VOLUME_STATS'],
    maxVolumes: 26,
    topology: {
      'topology.ebs.csi.aws.com/zone': 'us-east-1a',
      'topology.kubernetes.io/zone': 'us-east-1a',
      'kubernetes.io/os': 'linux',
    },
    snapshotsReadyAfter: '30s',
  },
  detect: { image: /aws-ebs-csi-driver/ },
  ids: { volume: 'vol-0{hex:16}', snapshot: 'snap-0{hex:16}', node: 'i-0{hex:16}', nodeForm: /^i-[\da-f]+$/ },
  zoneKeys: ['topology.kubernetes.io/zone', 'topology.ebs.csi.aws.com/zone'],
  sizes: { default: 100 * GIB, unit: GIB, growsOnNode: ['file-system'] },
  modes: [
    { access: [...READERS, 'multi-node-single-writer'], error: UNSUPPORTED },
    { access: ['multi-node-multi-writer'], attachment: 'file-system', error: UNSUPPORTED },
    {
      on: ['creation'],
      access: ['multi-node-multi-writer'],
      unless: { parameter: { key: 'type', value: 'io2' } },
      error: ['ABORTED', `${NOT_CREATED}: CreateDisk: multi-attach is only supported for io2 volumes`],
    },
    {
      attachment: 'block-device',
      with: MKFS_SIZES.map((key) => ({ key })),
      error: ['INVALID_ARGUMENT', 'Cannot use {key} with block volume'],
    },
    {
      on: ['mount'],
      attachment: 'file-system',
      fsTypeOtherThan: ['ext3', 'ext4', 'xfs', 'ntfs'],
      error: ['INVALID_ARGUMENT', 'NodeStageVolume: invalid fstype {fsType}'],
    },
  ],
  sharing: ['disk'],
  repeatMustMatch: ['size', 'source', 'parameters', 'topology'],
  parameters: {
    ignoresCase: true,
    known: [...SENT, ...OTHERS, ...FOR_NODE, ...KUBERNETES_PARAMETERS],
    knownForSnapshots: [...SNAPSHOTTING, ...KUBERNETES_SNAPSHOT_PARAMETERS],
    values: [
      { keys: NUMBERS, form: INTEGER, text: 'Could not parse invalid {key}: parsing "{value}": invalid syntax' },
      {
        keys: MKFS_SIZES,
        form: matching(/^[a-z\d]*$/i, 'made of letters and digits'),
        text: 'Could not parse {key} ({value})',
      },
      {
        keys: ['tagSpecification*'],
        form: matching(/=/, 'of the form KEY=VALUE'),
        text: "Error interpolating tag value: the key-value pair doesn't contain a value (string: {value})",
      },
    ],
    pairs: [
      {
        key: 'ext4ClusterSize',
        needs: { key: 'ext4BigAlloc', value: 'true' },
        text: 'Cannot set ext4BigAllocClusterSize when ext4BigAlloc is false',
      },
    ],
    defaults: { type: 'gp3', encrypted: 'false', ext4BigAlloc: 'false', ext4EncryptionSupport: 'false' },
    compared: SENT,
  },
  contexts: {
    echoes: FOR_NODE,
    publish: { devicePath: '/dev/xvd{slot}' },
    neededFromPublish: { devicePath: 'Device path not provided' },
  },
  lists: { leastSnapshotPage: 5 },
  errors: {
    unknownParameter: ['INVALID_ARGUMENT', 'Invalid parameter key {key} for {rpc}'],
    repeatedName: ['ALREADY_EXISTS', `${NOT_CREATED}: parameters are inconsistent with an earlier request`],
    cloneElsewhere: ['RESOURCE_EXHAUSTED', 'Cannot provision clone with the specified topology constraints'],
    noMinimum: ['INVALID_ARGUMENT', `${NOT_CREATED}: a volume of 0 GiB is too small`],
    limitTooLow: ['INVALID_ARGUMENT', 'After round-up, volume size exceeds the limit specified'],
    smallerThanSource: ['INVALID_ARGUMENT', `${NOT_CREATED}: the volume is smaller than its source`],
    unknownDisk: ['NOT_FOUND', 'Volume not found'],
    unknownDiskAtRegister: ['NOT_FOUND', 'Volume not found'],
    deleteAttached: ['INTERNAL', 'Could not delete volume ID "{volume}": VolumeInUse: it is attached to {nodes}'],
    secondNode: [
      'INTERNAL',
      'Could not attach volume "{volume}" to node "{node}": VolumeInUse: it is already attached to an instance',
    ],
    nodeFull: ['RESOURCE_EXHAUSTED', 'Attachment limit exceeded for volume "{volume}" on node "{node}"'],
    snapshotNotReady: ['INTERNAL', `${NOT_CREATED}: IncorrectState: snapshot {snapshot} is pending`],
    smallPage: ['INVALID_ARGUMENT', 'MaxEntries must be 0, or at least 5'],
  },
}
