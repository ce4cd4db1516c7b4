import { listOf, matching } from './forms.ts'
import { GIB, MULTI_NODE, type Profile } from './profile.ts'

// The driver cuts a long value short, so only its characters are checked.
const LABELS = listOf(
  /^(\s*([a-z\d][\w.-]{0,254}\/)?[a-z\d]([\w.-]{0,61}[a-z\d])?\s*(=\s*([a-z\d]([\w.-]*[a-z\d])?\s*)?)?)?$/i,
  'a list such as "team=db,tier=fast", whose keys and values have only letters, digits, "-", "_" and "."',
)

/** hetznercloud/csi-driver */
export const hetzner: Profile = {
  options: {
    provider: 'csi.hetzner.cloud',
    version: '2.22.1',
    capabilities: ['CREATE_DELETE_VOLUME', 'PUBLISH_UNPUBLISH_VOLUME', 'LIST_VOLUMES', 'EXPAND_VOLUME'],
    nodeCapabilities: ['EXPAND_VOLUME', 'GET_VOLUME_STATS'],
    maxVolumes: 16,
    topology: { 'csi.hetzner.cloud/location': 'fsn1' },
  },
  detect: { image: /hcloud-csi-driver|hetznercloud\/csi-driver/ },
  ids: { volume: '1{digits:11}', volumeForm: matching(/^\d+$/, 'a number'), node: '1{digits:8}', nodeForm: /^\d+$/ },
  zoneKeys: ['csi.hetzner.cloud/location'],
  sizes: {
    default: 10 * GIB,
    least: 10 * GIB,
    unit: GIB,
    leastLimit: GIB,
    growsOnNode: ['file-system', 'block-device'],
  },
  modes: [
    {
      access: ['single-node-reader-only', ...MULTI_NODE],
      error: ['INVALID_ARGUMENT', 'capability at index {index} is not supported'],
    },
  ],
  sharing: ['disk', 'request'],
  repeatMustMatch: ['range', 'topology'],
  parameters: {
    ignoresCase: true,
    values: [{ keys: ['labels'], form: LABELS, text: 'invalid volume labels: {value}' }],
  },
  contexts: {
    volume: { fsFormatOptions: '{param:fsFormatOptions}' },
    publish: { devicePath: '/dev/disk/by-id/scsi-0HC_Volume_{volume}' },
    neededFromPublish: { devicePath: 'missing device path' },
  },
  lists: { hasOneVolumePage: true },
  errors: {
    unsupportedSource: ['INVALID_ARGUMENT', 'volume content sources are not supported'],
    missingTopologyKey: ['INVALID_ARGUMENT', 'the topology has no {key} segment'],
    repeatedName: ['ALREADY_EXISTS', 'failed to create volume: volume does already exist'],
    limitTooLow: ['OUT_OF_RANGE', 'invalid capacity range'],
    malformedId: ['NOT_FOUND', 'volume not found'],
    unknownDisk: ['NOT_FOUND', 'volume not found'],
    unknownDiskAtRegister: ['INTERNAL', 'volume not found'],
    deleteAttached: ['FAILED_PRECONDITION', 'volume is attached'],
    secondNode: ['FAILED_PRECONDITION', 'failed to publish volume: volume is attached'],
    nodeFull: ['RESOURCE_EXHAUSTED', 'failed to publish volume: max number of attachments per server reached'],
    readOnlyAttach: ['INVALID_ARGUMENT', 'readonly volumes are not supported'],
  },
}
