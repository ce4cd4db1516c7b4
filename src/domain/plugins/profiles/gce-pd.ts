import { listOf, matching } from './forms.ts'
import {
  GIB,
  KUBERNETES_PARAMETERS,
  KUBERNETES_SNAPSHOT_PARAMETERS,
  READERS,
  type Profile,
  type Setting,
} from './profile.ts'

const PROVISIONING = `type replication-type disk-encryption-kms-key labels resource-tags provisioned-iops-on-create
  provisioned-throughput-on-create availability-class enable-confidential-storage access-mode
  use-allowed-disk-topology csiProvisionerSecretName csiProvisionerSecretNamespace`.split(/\s+/)
const SNAPSHOTTING = ['storage-locations', 'snapshot-type', 'image-family', 'labels', 'resource-tags']

/** Flags with which the driver takes more than this table does. */
const OWN_RULES =
  /-(allow-hdha-provisioning|enable-storage-pools|enable-data-cache|multi-zone-volume-handle-enable|dynamic-volumes)(?!=false)/

const LABELS = listOf(
  /^(\s*\p{Ll}[\p{Ll}\d_-]{0,62}\s*=\s*([\p{Ll}\d_-]{1,63}\s*)?)?$/u,
  'a list such as "team=db,tier=fast", in lower case',
)

const anyCase = (key: string, value: string): Setting => ({ key, value, spellings: new RegExp(`^${value}$`, 'i') })
const REGIONAL = anyCase('replication-type', 'regional-pd')

const BAD_PARAMETERS = 'failed to extract parameters'
const NO_ZONES = 'CreateVolume failed to pick zones for disk'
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
  detect: {
    image: /(gcp|gce)-compute-persistent-disk-csi-driver/,
    fits: ({ args }) => !OWN_RULES.test(args.join(' ')),
  },
  ids: {
    volume: 'projects/example/zones/{zone}/disks/{name}',
    variants: [{ with: [REGIONAL], volume: 'projects/example/regions/{region}/disks/{name}' }],
    snapshot: 'projects/example/global/snapshots/{name}',
    node: 'projects/example/zones/{zone}/instances/{name}',
    nodeForm: /^projects\//,
    volumeForm: matching(
      /^projects\/[^/]+\/(zones|regions)\/[^/]+\/disks\/[^/]+$/,
      'of the form projects/PROJECT/zones/ZONE/disks/NAME, or with regions/REGION',
    ),
  },
  zoneKeys: ['topology.gke.io/zone'],
  twoZonesWith: REGIONAL,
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
    {
      attachment: 'file-system',
      beside: { attachment: 'block-device' },
      error: ['INVALID_ARGUMENT', `${INVALID}: both mount and block volume capabilities specified`],
    },
    {
      on: ['creation'],
      access: READERS,
      unless: { hasSource: true, parameter: anyCase('type', 'hyperdisk-ml') },
      error: ['INVALID_ARGUMENT', 'VolumeContentSource must be provided when AccessMode is set to read only'],
    },
  ],
  sharing: ['disk'],
  sharedModes: ['multi-node-multi-writer'],
  sharesAmongReaders: true,
  repeatMustMatch: ['range', 'parameters'],
  parameters: {
    ignoresCase: true,
    known: [...PROVISIONING, ...KUBERNETES_PARAMETERS],
    knownForSnapshots: [...SNAPSHOTTING, ...KUBERNETES_SNAPSHOT_PARAMETERS],
    values: [
      {
        keys: ['type'],
        form: matching(
          /^(?!(hyperdisk-balanced-high-availability|dynamic)$)/i,
          'neither "hyperdisk-balanced-high-availability" nor "dynamic", which each need a flag of the driver',
        ),
        text: `${BAD_PARAMETERS}: parameters contain invalid disk type {value}`,
      },
      {
        keys: ['replication-type'],
        form: matching(/^(none|regional-pd)?$/i, '"none" or "regional-pd"'),
        text: "CreateVolume replication type '{value}' is not supported",
      },
      { keys: ['labels'], form: LABELS, text: `${BAD_PARAMETERS}: parameters contain invalid labels parameter` },
    ],
    defaults: { type: 'pd-standard', 'replication-type': 'none' },
    compared: ['type', 'replication-type', 'disk-encryption-kms-key'],
    inherited: ['type'],
  },
  errors: {
    unknownParameter: ['INVALID_ARGUMENT', `${BAD_PARAMETERS}: parameters contains invalid option "{key}"`],
    missingTopologyKey: ['INVALID_ARGUMENT', `${NO_ZONES}: topology specified but could not find zone in segment`],
    tooFewZones: ['INVALID_ARGUMENT', `${NO_ZONES}: need 2 zones from topology, only got 1 unique zones`],
    cloneElsewhere: ['INVALID_ARGUMENT', `${NO_ZONES}: clone zone must match source disk zone: {zone}`],
    cloneDiffers: ['INVALID_ARGUMENT', 'CreateVolume source volume disk {key} must match new volume'],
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
