// What tells one storage driver from another. driver/simulated/ acts on these tables, and knows no driver by name.
import type { ACCESS_MODES, ATTACHMENT_MODES, StringMap } from '../../volumes/volume.ts'
import type { ControllerCapability, NodeCapability } from '../capabilities.ts'
import type { GrpcCode, Rpc } from '../grpc.ts'
import type { Form } from './forms.ts'
import type { Rule } from './rules.ts'

export const MIB = 2 ** 20
export const GIB = 2 ** 30

/**
 * A text with placeholders: `{name}`, `{volume}`, `{zone}` and the like are facts of the call, and `{param:KEY}` is
 * one of its parameters. `{hex:17}`, `{digits:9}` and `{uuid}` are made up. driver/simulated/templates.ts has them all.
 */
export type Template = string

export type ErrorText = readonly [code: GrpcCode, text: Template]

type AccessMode = (typeof ACCESS_MODES)[number]
type AttachmentMode = (typeof ATTACHMENT_MODES)[number]

/** A parameter, or a key of a context, that is set: to `value`, or else to anything but its default. */
export interface Setting {
  key: string
  value?: string
  /** All the ways to write `value`, where the driver takes more than one. */
  spellings?: RegExp
}

/** Holds the values of these keys to a form, even empty ones. A key with `*` is a pattern. */
export interface ValueRule {
  keys: readonly string[]
  form: Form
  /** Of an `INVALID_ARGUMENT`. */
  text: Template
}

/** The capabilities that meet all of these conditions. */
export interface Modes {
  access?: readonly AccessMode[]
  attachment?: AttachmentMode
  /** A file system type is given, and is none of these. */
  fsTypeOtherThan?: readonly string[]
}

export type Occasion = 'creation' | 'validation' | 'attachment' | 'mount'

/** Refuses a capability. */
export interface ModeRule extends Modes {
  /** Default: all. */
  on?: readonly Occasion[]
  /** The rule holds only if the request also has such a capability. */
  beside?: Modes
  /** The rule holds only for a new volume with one of these parameters. */
  with?: readonly Setting[]
  /** Any of these lifts the rule. Only a new volume has a source or a parameter. */
  unless?: { hasSource?: true; parameter?: Setting; beside?: readonly Modes[] }
  error: ErrorText
}

/** What a repeated name's request is compared in. `minimum` and `range` ask only that the volume's size fits. */
export type Aspect = 'minimum' | 'range' | 'size' | 'source' | 'parameters' | 'capabilities' | 'topology'

/** What a plugin's task runs. */
export interface Program {
  /** Or its command, where it has no image. */
  image: string
  args: string[]
  /** The texts of its templates, which may hold secrets. */
  templates: string[]
}

export interface Profile {
  /** The defaults of the plugin's options. */
  options: {
    provider: string
    version: string
    capabilities: readonly ControllerCapability[]
    nodeCapabilities: readonly NodeCapability[]
    maxVolumes?: number
    topology?: StringMap
    snapshotsReadyAfter?: string
    /** Default: true. */
    mounts?: boolean
  }
  /** Picks the profile for a task. `fits` is for an image that serves several kinds of storage. */
  detect?: { image: RegExp; fits?(program: Program, pluginId: string): boolean }
  /**
   * Takes any external ID for a disk that was made elsewhere, lists a disk's nodes whatever its capabilities, and
   * restores a snapshot that `snapshotsReady` holds back.
   */
  isLenient?: true
  /** Served over gRPC, it refuses the malformed calls that only a client other than Nomad can make. */
  checksProtocol?: true

  ids: {
    volume: Template
    snapshot?: Template
    /** The forms that take their place where the request has all these settings. The first that fits counts. */
    variants?: readonly { with: readonly Setting[]; volume?: Template; snapshot?: Template }[]
    /** Default: the node's name. */
    node?: Template
    /** A node's name that is of this form is its ID already. */
    nodeForm?: RegExp
    volumeForm?: Form
    nameForm?: Form
    snapshotNameForm?: Form
    /** An ID of this form names a folder that is taken to exist. Its groups are `name`, and keys of its context. */
    folderForm?: RegExp
    /** Deleting a volume whose ID is of this form succeeds, and leaves its data. */
    keptForm?: RegExp
  }

  /** The segment that places a volume, and other names that a request may give it. `any` takes a topology whole. */
  zoneKeys?: readonly [string, ...string[]] | 'any'
  twoZonesWith?: Setting

  sizes: {
    /** Where no minimum is given. A lower maximum caps it, unless the driver never looks at one. */
    default: number
    /** A maximum alone is the size. */
    fillsLimit?: true
    least?: number
    /** Sizes are rounded up to this, or below it to `smallUnit`. */
    unit?: number
    smallUnit?: number
    /** A lower maximum counts as none. */
    leastLimit?: number
    /** Rounding may pass the maximum. */
    roundsPastLimit?: true
    /** Storage knows no sizes: a new volume reports 0, and any ID can be grown. */
    isNominal?: true
    /** A copy gets the size that is asked for, even below that of its source. */
    ignoresSource?: true
    /** Where growing needs a step on the node. */
    growsOnNode?: readonly AttachmentMode[]
  }

  modes?: readonly ModeRule[]
  /** Validation confirms no other access mode. */
  confirms?: readonly AccessMode[]
  /** Validation refuses an unsupported mode, where others merely leave it unconfirmed. */
  refusesUnconfirmed?: true
  /** Which of these must be multi-node for a second node to get a disk: as it was created, and as it is asked for. */
  sharing?: readonly ('disk' | 'request')[]
  /** The modes that count as multi-node there. Default: all three. */
  sharedModes?: readonly AccessMode[]
  /** Any disk can be on several nodes, if it is read-only on all of them. */
  sharesAmongReaders?: true
  repeatMustMatch: readonly Aspect[]
  /** For `longName` and `largeMap`, in bytes, and for `badSecretKey`. */
  limits?: { name: number; map: number; secretKey: Form }

  parameters?: {
    ignoresCase?: true
    /** What a key may start with, and mean the same. */
    prefix?: RegExp
    /** Any one of `keys` will do. */
    required?: readonly { keys: readonly [string, ...string[]]; text: string }[]
    /** For `unknownParameter`. A key with `*` is a pattern, and keeps its case. */
    known?: readonly string[]
    knownForSnapshots?: readonly string[]
    values?: readonly ValueRule[]
    /** `text` is for a request that has `key` without what it needs. */
    pairs?: readonly { key: string; needs: Setting; text: Template }[]
    /** To give one of these values, in any case, is the same as to leave the key out. */
    defaults?: StringMap
    /** Those in which a repeated name is compared. Default: all. */
    compared?: readonly string[]
    /** Those in which a clone must equal its source, for `cloneDiffers`. */
    inherited?: readonly string[]
  }

  secrets?: {
    /** The text for each key that is missing, and for a call with no secret at all. */
    required: Record<string, string>
    none: string
    calls: Partial<Record<Rpc, GrpcCode>>
    /** A secret that does instead of the required ones. */
    alternative?: { key: string; exceptFor: readonly Rpc[] }
  }

  contexts?: {
    /** The parameters that a new volume's context repeats, and what it holds beside them. */
    echoes?: 'all' | readonly string[]
    volume?: Record<string, Template>
    publish?: Record<string, Template>
    /** The keys that a mount needs, of the volume's context and of the publish context, with the text for each. */
    needed?: Record<string, string>
    neededFromPublish?: Record<string, string>
    /** The keys that a mount needs only where the context has that setting. */
    neededWith?: { setting: Setting; keys: Record<string, ErrorText> }
    /** For `unknownContext`. */
    known?: readonly string[]
    values?: readonly ValueRule[]
  }

  lists?: { leastSnapshotPage?: number; hasOneVolumePage?: true }
  /** For storage in which snapshots and copies hang on their volume. */
  dependents?: {
    /** The IDs of the snapshots that go with their volume. */
    snapshotForm: RegExp
    /** What makes a clone, and a restored volume, stand alone. Any other counts for `deleteWithClones`. */
    cloneUnless: Setting
    restoreUnless: Setting
  }

  /** A rule that is left out is not checked, unless every plugin has it: see `COMMON_ERRORS`. */
  errors: Partial<Record<Rule, ErrorText>>
}

/** The rules that every plugin has. A profile can give them other words. */
export const COMMON_ERRORS = {
  repeatedName: ['ALREADY_EXISTS', 'volume {name} exists with another {key}'],
  tooLarge: ['OUT_OF_RANGE', 'the size is too large'],
  poolFull: ['RESOURCE_EXHAUSTED', 'not enough capacity: {bytes} bytes requested, {free} bytes available'],
  unknownDisk: ['NOT_FOUND', 'volume {volume} not found'],
  unknownSnapshot: ['NOT_FOUND', 'snapshot {snapshot} not found'],
  snapshotNotReady: ['FAILED_PRECONDITION', 'snapshot {snapshot} is not ready to use'],
  repeatedSnapshotName: ['ALREADY_EXISTS', 'snapshot {name} exists for another volume'],
  badToken: ['ABORTED', 'invalid starting token {key}'],
} as const satisfies Profile['errors']

export const READERS = ['single-node-reader-only', 'multi-node-reader-only'] as const
export const MULTI_NODE = ['multi-node-reader-only', 'multi-node-single-writer', 'multi-node-multi-writer'] as const

/** What Kubernetes adds to the parameters, and several drivers therefore accept from anyone. */
export const KUBERNETES_PARAMETERS = ['pvc/name', 'pvc/namespace', 'pv/name'].map(ofKubernetes)
export const KUBERNETES_SNAPSHOT_PARAMETERS = [
  'volumesnapshot/name',
  'volumesnapshot/namespace',
  'volumesnapshotcontent/name',
].map(ofKubernetes)

function ofKubernetes(key: string): string {
  return `csi.storage.k8s.io/${key}`
}
