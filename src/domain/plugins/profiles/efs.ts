import { BOOLEAN, matching, oneOf } from './forms.ts'
import { READERS, type Profile } from './profile.ts'

const UNSUPPORTED = 'Volume capabilities not supported'
const S3_FILES = { key: 'provisioningMode', value: 's3files-ap' }

/** kubernetes-sigs/aws-efs-csi-driver. Any file system that an ID names is taken to exist. */
export const efs: Profile = {
  options: {
    provider: 'efs.csi.aws.com',
    version: 'v3.4.1',
    capabilities: ['CREATE_DELETE_VOLUME'],
    nodeCapabilities: [],
    topology: { 'topology.kubernetes.io/zone': 'us-east-1a' },
  },
  detect: { image: /aws-efs-csi-driver/ },
  ids: {
    volume: 'efs:fs-0{hex:16}::fsap-0{hex:16}',
    variants: [
      { with: [S3_FILES, { key: 'fileSystemId' }], volume: 's3files:{param:fileSystemId}::fsap-0{hex:16}' },
      { with: [S3_FILES], volume: 's3files:fs-0{hex:16}::fsap-0{hex:16}' },
      { with: [{ key: 'fileSystemId' }], volume: 'efs:{param:fileSystemId}::fsap-0{hex:16}' },
    ],
    volumeForm: matching(
      /^(efs:|s3files:)?fs-[\da-f]{8,40}(:[^:]*(:(fsap-[\da-f]{8,40})?)?)?$/,
      'of the form [efs:|s3files:]fs-HEX[:PATH[:fsap-HEX]], where HEX is 8 to 40 hex digits',
    ),
    keptForm: /^(?!.*:fsap-)/,
    node: 'i-0{hex:16}',
    nodeForm: /^i-[\da-f]+$/,
  },
  sizes: { default: 0 },
  modes: [
    {
      access: [...READERS, 'multi-node-single-writer'],
      error: ['INVALID_ARGUMENT', `${UNSUPPORTED}: invalid access mode: {MODE}`],
    },
    {
      attachment: 'block-device',
      error: ['INVALID_ARGUMENT', `${UNSUPPORTED}: only filesystem volumes are supported`],
    },
    {
      on: ['creation'],
      fsTypeOtherThan: ['efs', 's3files'],
      error: ['INVALID_ARGUMENT', 'Volume fstype not supported: invalid fstype: {fsType}'],
    },
  ],
  repeatMustMatch: [],
  parameters: {
    required: [
      { keys: ['provisioningMode'], text: 'Missing provisioningMode parameter' },
      {
        keys: ['fileSystemId', 'fileSystemIdConfigRef', 'fileSystemIdSecretRef'],
        text: 'Missing fileSystemId parameter',
      },
    ],
    values: [
      {
        keys: ['provisioningMode'],
        form: oneOf('efs-ap', 's3files-ap'),
        text: "Provisioning mode {value} is not supported. Only Access point provisioning 'efs-ap' or 's3files-ap' are supported",
      },
      {
        keys: ['fileSystemId'],
        form: matching(/^(fs-[\da-f]{8,40})?$/, '"fs-" and 8 to 40 hex digits'),
        text: 'File System does not exist: {value}',
      },
      {
        keys: ['uid', 'gid', 'gidRangeStart', 'gidRangeEnd'],
        form: matching(/^\+?\d+$/, 'a number'),
        text: 'Failed to parse invalid {key}: parsing "{value}": invalid syntax',
      },
      {
        keys: ['reuseAccessPoint', 'enforceZoneAffinity', 'enableTagging'],
        form: BOOLEAN,
        text: 'Invalid value for {key} parameter',
      },
    ],
    pairs: [
      { key: 'gidRangeStart', needs: { key: 'gidRangeEnd' }, text: 'Missing gidRangeEnd parameter' },
      { key: 'gidRangeEnd', needs: { key: 'gidRangeStart' }, text: 'Missing gidRangeStart parameter' },
    ],
  },
  contexts: {
    known: [
      'mounttargetip',
      'mounttargetipmap',
      'crossaccount',
      'encryptInTransit',
      'storage.kubernetes.io/csiProvisionerIdentity',
    ],
    values: [
      {
        keys: ['encryptInTransit', 'crossaccount'],
        form: BOOLEAN,
        text: 'Volume context property "{key}" must be a boolean value',
      },
    ],
  },
  errors: {
    unsupportedSource: ['INVALID_ARGUMENT', 'Volume content sources are not supported'],
    malformedId: ['NOT_FOUND', 'Volume not found: volume ID "{volume}" is invalid'],
    unknownContext: ['INVALID_ARGUMENT', 'Volume context property {key} not supported.'],
  },
}
