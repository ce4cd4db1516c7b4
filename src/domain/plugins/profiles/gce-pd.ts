import { GIB, KUBERNETES_PARAMETERS, READERS, type Profile } from './profile.ts'

const PROVISIONING = `type replication-type disk-encryption-kms-key labels resource-tags provisioned-iops-on-create
  provisioned-throughput-on-create availability-class enable-confidential-storage access-mode`.split(/\s+/)

const INVALID = 'VolumeCapabilities is invalid'
const IN_USE = "The disk resource '{volume}' is already being used by '{nodes}'"

/** kubernetes-sigs/gcp-compute-persistent-disk-csi-driver */
export const gcePd: Profile = {
  options: {
    provider: 'pd.csi.storage.gke.io',
    version: 'v1.26.0',
    capabilities: [
      'CREATE_DELETE_VOLUME',
      'PUBLISH_UNPUBLISH_VOLUME',
      'PUBLISH_READONLY',
      'LIST_VOLUMES',
      'LIST_VOLUMES_PUBLISHED_NODES',
      'CREATE_DELETE_SNAPSHOT',
      'LIST_SNAPSHOTS',
      'CLONE_VOLUME',
      'EXPAND_VOLUME',
    ],
    nodeCapabilities: ['STAGE_UNSTAGE_VOLUME', 'EXPAND_VOLUME', 'GET_VOLUME_STATS'],
    maxVolumes: 127,
    topology: { 'topology.gke.io/zone': 'us-central1-a' },
    snapshotsReadyAfter: '30s',
  },
  detect: { image: /(gcp|gce)-compute-persistent-disk-csi-driver/ },
  ids: {
    volume: 'projects/example/zones/{zone}/disks/{name}',
    variants: [{ parameters: ['replication-type'], volume: 'projects/example/regions/{region}/disks/{name}' }],
    snapshot: 'projects/example/global/snapshots/{name}',
    node: 'projects/example/zones/{zone}/instances/{name}',
    nodeForm: /^projects\//,
    volumeForm: /^projects\/[^/]+\/(zones|regions)\/[^/]+\/disks\/[^/]+$/,
  },
  zoneKeys: ['topology.gke.io/zone'],
  sizes: { default: GIB, least: GIB, unit: GIB, roundsPastLimit: true, growsOnNode: ['file-system', 'block-device'] },
  modes: [
    {
      access: ['multi-node-single-writer'],
      error: ['INVALID_ARGUMENT', `${INVALID}: {MODE} access mode is not supported for GCE disks`],
    },
    {
      access: ['multi-node-multi-writer'],
      attachment: 'file-system',
      error: ['INVALID_ARGUMENT', `${INVALID}: specified multi writer with mount access type`],
    },
    { isMixed: true, error: ['INVALID_ARGUMENT', `${INVALID}: specified both mount and block access types`] },
    {
      access: READERS,
      unless: { hasSource: true, parameter: ['type', 'hyperdisk-ml'] },
      error: ['INVALID_ARGUMENT', 'VolumeContentSource must be provided when AccessMode is set to read only'],
    },
  ],
  sharing: ['disk', 'request'],
  repeatMustMatch: ['range', 'parameters'],
  parameters: {
    ignoresCase: true,
    known: [...PROVISIONING, ...KUBERNETES_PARAMETERS],
    knownForSnapshots: ['storage-locations', 'snapshot-type', 'image-family', 'labels', 'resource-tags'],
    defaults: { type: 'pd-standard', 'replication-type': 'none' },
  },
  errors: {
    unknownParameter: ['INVALID_ARGUMENT', 'failed to extract parameters: parameters contains invalid option "{key}"'],
    repeatedName: ['ALREADY_EXISTS', 'CreateVolume disk already exists with same name and is incompatible: {key}'],
    limitTooLow: ['INVALID_ARGUMENT', 'CreateVolume Request Capacity is invalid: the limit is less than {bytes} bytes'],
    smallerThanSource: ['INVALID_ARGUMENT', 'CreateVolume disk capacity {bytes} is less than source {sourceBytes}'],
    malformedId: ['INVALID_ARGUMENT', 'Volume ID is invalid: {volume}'],
    unknownDisk: ['NOT_FOUND', 'Could not find disk {volume}'],
    unknownDiskAtRegister: ['NOT_FOUND', 'Could not find disk {volume}'],
    deleteAttached: ['INVALID_ARGUMENT', `Failed to delete disk: ${IN_USE}`],
    secondNode: ['INVALID_ARGUMENT', `Failed to Attach: ${IN_USE}`],
    nodeFull: ['RESOURCE_EXHAUSTED', 'Failed to Attach: exceeded the limit of disks on {node}'],
  },
}
