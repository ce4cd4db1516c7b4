import { READERS, type Profile } from './profile.ts'

const UNSUPPORTED = 'Volume capabilities not supported'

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
    variants: [{ parameters: ['fileSystemId'], volume: 'efs:{param:fileSystemId}::fsap-0{hex:16}' }],
    volumeForm: /^(efs:)?fs-[\da-f]+(:[^:]*(:(fsap-[\da-f]+)?)?)?$/,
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
    values: { provisioningMode: /^efs-ap$/, fileSystemId: /^fs-\w+$/ },
    pairs: [['gidRangeStart', 'gidRangeEnd']],
  },
  contexts: { known: ['mounttargetip', 'mounttargetipmap', 'crossaccount', 'encryptInTransit'] },
  errors: {
    badParameter: ['INVALID_ARGUMENT', 'Invalid {key} parameter'],
    unpairedParameter: ['INVALID_ARGUMENT', 'Missing {key} parameter'],
    unsupportedSource: ['INVALID_ARGUMENT', 'Volume content sources are not supported'],
    malformedId: ['NOT_FOUND', 'Volume not found: volume ID "{volume}" is invalid'],
    unknownContext: ['INVALID_ARGUMENT', 'Volume context property {key} not supported.'],
  },
}
